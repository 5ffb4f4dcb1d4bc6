// From at most $most documents of the event $id: its author who posted and was answered most, preferring one whom
// someone else answered, and the other event in which most of its authors posted.
MATCH (e:Event {id: $id})
CALL (e) {
  MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)<-[:POSTED]-(a)
  WITH a, d LIMIT $most
  WITH a, count(*) + sum(COUNT { (d)<-[:ON]-() }) AS weight, max(EXISTS { (d)<-[:ON]-()<-[:WROTE]-(other) WHERE other <> a }) AS answered
  ORDER BY answered DESC, weight DESC, a.id
  RETURN collect(a) AS authors
}
CALL (e, authors) {
  UNWIND authors[..100] AS a
  CALL (a) { MATCH (a)-[:POSTED]->(d) RETURN d LIMIT $most }
  MATCH (d)-[:IN_CLUSTER]->()-[:PART_OF]->(other) WHERE other <> e
  WITH other, count(DISTINCT a) AS shared ORDER BY shared DESC, other.score DESC, other.id LIMIT 1
  RETURN collect(other.id) AS others
}
RETURN authors[0].id AS author, others[0] AS other_event
