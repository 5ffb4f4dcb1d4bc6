// Delete the documents or comments with element ids $rows, which have no comments on them, and any author
// who is left with nothing. A cluster that loses a document becomes Stale, and a development loses its description.
UNWIND $rows AS node
MATCH (n)
WHERE elementId(n) = node
WITH n, head([(n)<-[:POSTED|WROTE]-(a:Author) | a]) AS author
CALL (n) {
  MATCH (n)-[:IN_CLUSTER]->(c:Cluster)
  SET c:Stale
}
CALL (n) {
  MATCH (n)-[link:IN_DEVELOPMENT]->(v:GrapheventDevelopment)
  SET v = {id: v.id}
  DELETE link
}
CALL (n) {
  MATCH (n)-[link:POSTED|WROTE|ON|IN_CLUSTER]-()
  DELETE link
}
DELETE n
WITH DISTINCT author
WHERE author IS NOT NULL AND COUNT { (author)--() } = 0
DELETE author
