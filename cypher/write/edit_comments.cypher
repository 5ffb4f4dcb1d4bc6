// Update stored comments. A missing value erases nothing. One that gains its author counts anew, so is Late.
// Each parameter is one column of the batch.
UNWIND range(0, size($id) - 1) AS i
MATCH (c:Comment {id: $id[i]})
SET c.created_at = CASE WHEN $created_at[i] IS NULL THEN c.created_at ELSE datetime({epochMillis: $created_at[i]}) END,
    c.text = coalesce($text[i], c.text),
    c.platform = coalesce($platform[i], c.platform)
WITH c, i
MATCH (a:Author {id: $author[i]})
WHERE NOT EXISTS { (c)<-[:WROTE]-(:Author) }
CREATE (a)-[:WROTE]->(c)
WITH c
MATCH (c)-[:ON]->(:Document&!Unclustered)
SET c:Late
