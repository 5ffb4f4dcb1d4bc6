// The author $id, and how much they wrote.
MATCH (a:Author {id: $id})
RETURN a.id AS id, a.handle AS handle, a.display_name AS display_name, a.platform AS platform,
       COUNT { (a)-[:POSTED]->() } AS documents, COUNT { (a)-[:WROTE]->() } AS comments
