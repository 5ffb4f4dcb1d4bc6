// Put each cluster in its event and no other. $rows: as PLACEMENT in graph/events.py
UNWIND $rows AS row
MATCH (c:Cluster {id: row[0]})
MATCH (e:Event {id: row[1]})
CALL (c) {
  MATCH (c)-[old:PART_OF]->(:Event)
  DELETE old
}
CREATE (c)-[:PART_OF {
  probability: row[2], round: row[3], partner: row[4], comments: row[5], mutual: row[6], similarity: row[7],
  corrected: row[8]
}]->(e)
