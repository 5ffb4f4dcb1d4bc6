// An event with its largest clusters, their main authors and the comments that link them.
MATCH (e:Event {id: /* $event */ 'EVENT_ID'})
// Browser shrinks a drawing to fit its frame, so with more nodes than this the captions get too small to read.
// Each author of a cluster is drawn through their most discussed document there.
CALL (e) {
  MATCH (e)<-[:PART_OF]-(c) WITH c ORDER BY c.documents DESC, c.id LIMIT /* $clusters */ 3
  MATCH (c)<-[:IN_CLUSTER]-(d)
  OPTIONAL MATCH (d)<-[:POSTED]-(a)
  WITH c, a, d ORDER BY COUNT { (d)<-[:ON]-() } DESC, d.id
  WITH c, a, collect(d) AS posts ORDER BY size(posts) DESC, a.id
  WITH c, collect({cluster: c, author: a, post: posts[0], posts: size(posts)})[..50] AS people
  RETURN collect(people) AS crowds
}
WITH e, reduce(all = [], people IN crowds | all + people) AS everyone,
     reduce(all = [], people IN crowds | all + people[..1 + 2 / size(crowds)]) AS main
// Comments from one cluster to another come first, then those within one, then those of onlookers.
CALL (everyone) {
  UNWIND everyone AS to
  CALL (to) {
    WITH to.post AS d
    MATCH (d)<-[:ON]-(comment)<-[:WROTE]-(writer) WHERE NOT (writer)-[:POSTED]->(d)
    RETURN comment, writer LIMIT 100
  }
  WITH to, writer, collect(comment)[0] AS comment, head([one IN everyone WHERE one.author = writer]) AS from
  ORDER BY from.cluster = to.cluster, to.posts + coalesce(from.posts, 0) DESC, comment.id LIMIT /* $comments */ 2
  RETURN collect(comment) AS comments, collect(to) + collect(from) AS linked
}
UNWIND main + linked AS person
WITH DISTINCT e, comments, person.post AS d
MATCH part = (d)-[:IN_CLUSTER]->()-[:PART_OF]->(e)
RETURN part, [posted = (d)<-[:POSTED]-() | posted] AS posted,
       [comment IN comments | [link = (d)<-[:ON]-(comment)<-[:WROTE]-() | link]] AS comments
