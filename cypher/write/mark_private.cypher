// Mark as private the posts $documents and $comments, and all by $authors.
CALL () {
  UNWIND $documents AS id MATCH (n:Document {id: id}) RETURN n
  UNION
  UNWIND $comments AS id MATCH (n:Comment {id: id}) RETURN n
  UNION
  UNWIND $authors AS id MATCH (author:Author {id: id})-[:POSTED|WROTE]->(n) USING INDEX SEEK author:Author(id) RETURN n
}
WITH n WHERE n.private IS NULL
SET n.private = true
RETURN count(n) AS marked
