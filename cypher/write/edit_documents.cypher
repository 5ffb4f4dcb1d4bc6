// Update stored documents. A missing value erases nothing. A change of content makes the cluster Stale.
// Each parameter is one column of the batch.
UNWIND range(0, size($id) - 1) AS i
MATCH (d:Document {id: $id[i]})
SET d.title = coalesce($title[i], d.title),
    d.description = coalesce($description[i], d.description),
    d.tags = coalesce($tags[i], d.tags),
    d.taken_at = CASE WHEN $taken_at[i] IS NULL THEN d.taken_at ELSE datetime({epochMillis: $taken_at[i]}) END,
    d.uploaded_at = CASE WHEN $uploaded_at[i] IS NULL THEN d.uploaded_at ELSE datetime({epochMillis: $uploaded_at[i]}) END,
    d.arrival = coalesce($uploaded_at[i], d.arrival),
    d.location = CASE WHEN $latitude[i] IS NULL THEN d.location ELSE point({latitude: $latitude[i], longitude: $longitude[i]}) END,
    d.url = coalesce($url[i], d.url),
    d.label = coalesce($label[i], d.label),
    d.platform = coalesce($platform[i], d.platform)
WITH d, i
CALL (d, i) {
  MATCH (a:Author {id: $author[i]})
  WHERE NOT EXISTS { (d)<-[:POSTED]-(:Author) }
  CREATE (a)-[:POSTED]->(d)
}
MATCH (d)-[:IN_CLUSTER]->(cluster:Cluster)
WHERE $restale[i]
SET cluster:Stale
