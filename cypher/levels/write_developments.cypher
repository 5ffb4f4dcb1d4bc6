// Create or describe anew each development, and give it documents that are in none.
// $rows: [id, event, start, end, the other properties, those documents' element ids]
UNWIND $rows AS row
MERGE (v:GrapheventDevelopment {id: row[0]})
SET v += row[4], v.start = datetime({epochMillis: row[2]}), v.end = datetime({epochMillis: row[3]})
FOREACH (_ IN CASE WHEN $plain THEN [1] END | SET v:Development)
WITH v, row
CALL (v, row) {
  MATCH (e:Event {id: row[1]})
  WHERE NOT EXISTS { (v)-[:DEVELOPS]->(e) }
  CREATE (v)-[:DEVELOPS]->(e)
}
UNWIND row[5] AS node
MATCH (d)
WHERE elementId(d) = node
CREATE (d)-[:IN_DEVELOPMENT]->(v)
