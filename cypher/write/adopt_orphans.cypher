// Turn orphan replies into Comments. Each stays the same node, so other people's links to it survive.
// The cluster that it leaves becomes Stale. $rows: [orphan, document]
UNWIND $rows AS row
MATCH (n:Document {id: row[0]})
MATCH (d:Document {id: row[1]})
CALL (n) {
  MATCH (n)-[member:IN_CLUSTER]->(cluster:Cluster)
  SET cluster:Stale
  DELETE member
}
CALL (n) {
  MATCH (n)-[member:IN_DEVELOPMENT]->(:GrapheventDevelopment)
  DELETE member
}
CALL (n) {
  MATCH (n)<-[posted:POSTED]-(a:Author)
  DELETE posted
  CREATE (a)-[:WROTE]->(n)
}
SET n.kind = 'reply',
    n.created_at = coalesce(n.uploaded_at, n.taken_at),
    n.text = nullIf(coalesce(n.title + '\n' + n.description, n.title, n.description), '')
REMOVE n:Document:Unclustered, n.description, n.taken_at, n.uploaded_at, n.arrival, n.root,
       n.addition, n.former_ids, n.holds_ids, n.corrections, n.corrected
SET n:Comment
CREATE (n)-[:ON]->(d)
FOREACH (_ IN CASE WHEN NOT d:Unclustered THEN [1] END | SET n:Late)
