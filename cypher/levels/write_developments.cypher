// Create or describe anew each development, and give it the documents that it lacks.
// $rows: [id, event, start, end, the other properties, those documents' element ids]
UNWIND $rows AS row
MATCH (e:Event {id: row[1]})
MERGE (v:GrapheventDevelopment {id: row[0]})
SET v += row[4], v.start = datetime({epochMillis: row[2]}), v.end = datetime({epochMillis: row[3]})
FOREACH (_ IN CASE WHEN $plain THEN [1] END | SET v:Development)
WITH v, e, row
CALL (v, e) {
  MATCH (v)-[link:DEVELOPS]->(other:Event)
  WHERE other <> e
  DELETE link
}
CALL (v, e) {
  WITH v, e WHERE NOT EXISTS { (v)-[:DEVELOPS]->(:Event) }
  CREATE (v)-[:DEVELOPS]->(e)
}
WITH v, row
UNWIND row[5] AS node
MATCH (d)
WHERE elementId(d) = node
CALL (d) {
  MATCH (d)-[link:IN_DEVELOPMENT]->(:GrapheventDevelopment)
  DELETE link
}
CREATE (d)-[:IN_DEVELOPMENT]->(v)
