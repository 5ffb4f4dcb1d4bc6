// The public documents, the public comments on them, and the authors of either.
CALL () {
  MATCH (d:Document) WHERE d.private IS NULL
  RETURN d AS post, 1 AS document
  UNION ALL
  MATCH (c:Comment)-[:ON]->(d) WHERE coalesce(d.private, c.private) IS NULL AND NOT c.id IN $hidden
  RETURN c AS post, 0 AS document
}
OPTIONAL MATCH (post)<-[:POSTED|WROTE]-(a)
RETURN sum(document) AS Document, count(DISTINCT a) AS Author, sum(1 - document) AS Comment
