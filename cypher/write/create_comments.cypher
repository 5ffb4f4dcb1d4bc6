// Create comments that are known to be new. Their authors exist. One with no document is Waiting,
// and one on a document that is already clustered is Late.
// $rows: [id, parent, author, kind, created_at, text, platform, numbered, document]
UNWIND $rows AS row
OPTIONAL MATCH (a:Author {id: row[2]})
OPTIONAL MATCH (d:Document {id: row[8]})
CREATE (c:Comment {
  id: row[0], parent: row[1], kind: row[3],
  created_at: CASE WHEN row[4] IS NOT NULL THEN datetime({epochMillis: row[4]}) END,
  text: row[5], platform: row[6], numbered: row[7]
})
FOREACH (_ IN CASE WHEN a IS NOT NULL THEN [1] END | CREATE (a)-[:WROTE]->(c))
FOREACH (_ IN CASE WHEN d IS NOT NULL THEN [1] END | CREATE (c)-[:ON]->(d))
FOREACH (_ IN CASE WHEN d IS NULL THEN [1] END | SET c:Waiting)
FOREACH (_ IN CASE WHEN NOT d:Unclustered THEN [1] END | SET c:Late)
