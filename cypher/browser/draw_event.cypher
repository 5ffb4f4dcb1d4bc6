// An event with its largest clusters, their main authors and the comments that link them.
MATCH (e:Event {id: /* $event */ 'EVENT_ID'})
CALL (e) {
  MATCH (e)<-[:PART_OF]-(c) WITH c ORDER BY c.documents DESC, c.id LIMIT 6
  MATCH (c)<-[:IN_CLUSTER]-(d)
  OPTIONAL MATCH (d)<-[:POSTED]-(a)
  WITH c, a, d ORDER BY COUNT { (d)<-[:ON]-() } DESC, d.id
  WITH c, a, collect(d) AS posts ORDER BY size(posts) DESC, a.id
  WITH c, collect({author: a, posts: posts}) AS people
  UNWIND people[..3] AS person
  RETURN collect(person) AS people, collect(person.author) AS authors
}
CALL (people, authors) {
  UNWIND people AS person
  UNWIND person.posts[..50] AS d
  MATCH (a)-[:WROTE]->(comment)-[:ON]->(d) WHERE a <> person.author
  WITH a, a IN authors AS drawn, person.author AS to, min([comment.id, comment, d]) AS link
  ORDER BY drawn DESC, link[0] LIMIT 8
  RETURN collect(link[1]) AS comments, collect(link[2]) AS answered
}
UNWIND [person IN people | person.posts[0]] + answered AS d
WITH DISTINCT e, d, comments
MATCH part = (d)-[:IN_CLUSTER]->()-[:PART_OF]->(e)
RETURN part, [posted = (d)<-[:POSTED]-() | posted] AS posted,
       [comment IN comments | [link = (d)<-[:ON]-(comment)<-[:WROTE]-() | link]] AS comments
