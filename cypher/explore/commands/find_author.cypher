// The author $id, and how much they wrote.
MATCH (a:Author {id: $id})
RETURN a.id AS id, COUNT { (a)-[:POSTED]->() } AS documents, COUNT { (a)-[:WROTE]->() } AS comments
