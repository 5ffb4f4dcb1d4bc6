// Give stored documents these values. A change of content makes the cluster Stale.
// Each parameter is one column of the batch, $details with a map of further properties.
UNWIND range(0, size($id) - 1) AS i
MATCH (d:Document {id: $id[i]})
SET d += coalesce($details[i], {}), d += {
  title: $title[i], description: $description[i], tags: $tags[i], platform: $platform[i], url: $url[i], label: $label[i],
  taken_at: CASE WHEN $taken_at[i] IS NOT NULL THEN datetime({epochMillis: $taken_at[i]}) END,
  uploaded_at: CASE WHEN $uploaded_at[i] IS NOT NULL THEN datetime({epochMillis: $uploaded_at[i]}) END,
  arrival: coalesce($uploaded_at[i], d.arrival),
  location: CASE WHEN $latitude[i] IS NOT NULL THEN point({latitude: $latitude[i], longitude: $longitude[i]}) END
}
WITH d, i
CALL (d, i) {
  MATCH (a:Author {id: $author[i]})
  WHERE NOT EXISTS { (d)<-[:POSTED]-(:Author) }
  CREATE (a)-[:POSTED]->(d)
}
MATCH (d)-[:IN_CLUSTER]->(cluster:Cluster)
WHERE $restale[i]
SET cluster:Stale
