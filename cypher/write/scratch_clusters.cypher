// Bare clusters, documents and comments, for counting comment features in a scratch workspace.
// $rows: [cluster, moment, each document's author, each document's comments as [author, kind]]
UNWIND $rows AS row
CREATE (c:Cluster {id: row[0], moment: row[1]})
WITH c, row
UNWIND range(0, size(row[2]) - 1) AS member
OPTIONAL MATCH (a:Author {id: row[2][member]})
CREATE (d)-[:IN_CLUSTER]->(c)
FOREACH (_ IN CASE WHEN a IS NOT NULL THEN [1] END | CREATE (a)-[:POSTED]->(d))
WITH d, row[3][member] AS comments
UNWIND comments AS comment
MATCH (person:Author {id: comment[0]})
CREATE (person)-[:WROTE]->({kind: comment[1]})-[:ON]->(d)
