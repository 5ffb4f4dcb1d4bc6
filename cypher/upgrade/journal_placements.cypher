// Format 1: finish the placements of an interrupted change. An event that it has not yet written is only
// a shell until the journal is applied. $rows: maps with a cluster's id, event, evidence and corrections
UNWIND $rows AS row
MATCH (c:Cluster {id: row.id})
SET c += row {.joined, .detached, .given_name, .inherited}
MERGE (e:Event {id: row.event})
ON CREATE SET e.documents = 0, e.score = 0.0
WITH c, e
CALL (c) {
  MATCH (c)-[old:PART_OF]->(:Event)
  DELETE old
}
CREATE (c)-[:PART_OF]->(e)
