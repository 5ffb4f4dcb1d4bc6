// Update stored comments. A missing value erases nothing. One that gains its author counts anew, so is Late.
// $rows: [id, parent, author, kind, created_at, text, platform, numbered]
UNWIND $rows AS row
MATCH (c:Comment {id: row[0]})
SET c.created_at = CASE WHEN row[4] IS NULL THEN c.created_at ELSE datetime({epochMillis: row[4]}) END,
    c.text = coalesce(row[5], c.text),
    c.platform = coalesce(row[6], c.platform)
WITH c, row
MATCH (a:Author {id: row[2]})
WHERE NOT EXISTS { (c)<-[:WROTE]-(:Author) }
CREATE (a)-[:WROTE]->(c)
WITH c
MATCH (c)-[:ON]->(:Document&!Unclustered)
SET c:Late
