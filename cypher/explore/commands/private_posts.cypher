// The private documents, the comments of each public one that has a private comment, and the events of stale
// clusters. documents: [node, event, comments]. threads: [event, [[id, parent, private]]]
CALL () {
  MATCH (d:Document {private: true})
  OPTIONAL MATCH (d)-[:IN_CLUSTER]->()-[:PART_OF]->(e)
  RETURN collect([elementId(d), e.id, COUNT { (d)<-[:ON]-() }]) AS documents
}
CALL () {
  MATCH (:Comment {private: true})-[:ON]->(d)
  WITH DISTINCT d WHERE d.private IS NULL
  OPTIONAL MATCH (d)-[:IN_CLUSTER]->()-[:PART_OF]->(e)
  RETURN collect([e.id, [(d)<-[:ON]-(c) | [c.id, c.parent, c.private]]]) AS threads
}
RETURN documents, threads, COLLECT { MATCH (:Stale)-[:PART_OF]->(e) RETURN DISTINCT e.id } AS stale
