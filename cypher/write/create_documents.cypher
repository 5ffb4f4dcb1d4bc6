// Create documents that are known to be new. Their authors exist.
// $rows: [id, author, title, description, tags, taken_at, uploaded_at, latitude, longitude, url, label, platform, parent, root]
UNWIND $rows AS row
CREATE (d:Document:Unclustered {
  id: row[0], title: row[2], description: row[3], tags: row[4],
  taken_at: CASE WHEN row[5] IS NOT NULL THEN datetime({epochMillis: row[5]}) END,
  uploaded_at: CASE WHEN row[6] IS NOT NULL THEN datetime({epochMillis: row[6]}) END,
  arrival: coalesce(row[6], row[5]),
  location: CASE WHEN row[7] IS NOT NULL THEN point({latitude: row[7], longitude: row[8]}) END,
  url: row[9], label: row[10], platform: row[11], parent: row[12], root: row[13]
})
WITH d, row[1] AS author
MATCH (a:Author {id: author})
CREATE (a)-[:POSTED]->(d)
