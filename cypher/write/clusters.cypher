// Create clusters with their memberships. One whose first document is clustered has been written before.
// $rows: [id, position, start, moment, end, arrival, profile, digest, documents' element ids, their scores]
UNWIND $rows AS row
MATCH (first)
WHERE elementId(first) = row[8][0] AND first:Unclustered
WITH collect(row) AS unwritten
UNWIND unwritten AS row
CREATE (c:Cluster {
  id: row[0], position: row[1], documents: size(row[8]),
  start: datetime({epochMillis: row[2]}), moment: row[3], end: datetime({epochMillis: row[4]}),
  arrival: row[5], profile: row[6], digest: row[7]
})
WITH c, row[8] AS nodes, row[9] AS scores
UNWIND range(0, size(nodes) - 1) AS member
WITH c, nodes[member] AS node, scores[member] AS score
MATCH (d)
WHERE elementId(d) = node
CREATE (d)-[:IN_CLUSTER {score: score}]->(c)
REMOVE d:Unclustered
