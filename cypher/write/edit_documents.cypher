// Update stored documents. A missing value erases nothing. A change of content makes the cluster Stale.
// $rows: as for create_documents, then whether the content changed
UNWIND $rows AS row
MATCH (d:Document {id: row[0]})
SET d.title = coalesce(row[2], d.title),
    d.description = coalesce(row[3], d.description),
    d.tags = coalesce(row[4], d.tags),
    d.taken_at = CASE WHEN row[5] IS NULL THEN d.taken_at ELSE datetime({epochMillis: row[5]}) END,
    d.uploaded_at = CASE WHEN row[6] IS NULL THEN d.uploaded_at ELSE datetime({epochMillis: row[6]}) END,
    d.arrival = coalesce(row[6], d.arrival),
    d.location = CASE WHEN row[7] IS NULL THEN d.location ELSE point({latitude: row[7], longitude: row[8]}) END,
    d.url = coalesce(row[9], d.url),
    d.label = coalesce(row[10], d.label),
    d.platform = coalesce(row[11], d.platform)
WITH d, row
CALL (d, row) {
  MATCH (a:Author {id: row[1]})
  WHERE NOT EXISTS { (d)<-[:POSTED]-(:Author) }
  CREATE (a)-[:POSTED]->(d)
}
MATCH (d)-[:IN_CLUSTER]->(cluster:Cluster)
WHERE row[14]
SET cluster:Stale
