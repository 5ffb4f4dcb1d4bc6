// The people with whom an author exchanges comments.
MATCH (a:Author {id: /* $author */ 'AUTHOR_ID'})
CALL (a) {
  MATCH (a)-[:WROTE]->()-[:ON]->()<-[:POSTED]-(other)
  RETURN other, count(*) AS given, 0 AS received
  UNION ALL
  MATCH (a)-[:POSTED]->()<-[:ON]-()<-[:WROTE]-(other)
  RETURN other, 0 AS given, count(*) AS received
}
WITH a, other, sum(given) AS given, sum(received) AS received
WHERE other <> a
RETURN other.id AS author, given, received,
       other.handle AS handle, other.display_name AS display_name
ORDER BY given + received DESC, author LIMIT /* $limit */ 20
