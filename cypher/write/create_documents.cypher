// Create documents that are known to be new. Their authors exist.
// Each parameter is one column of the batch, $details with a map of further properties;
// $runs has the start and end of each author's rows. With $named, returns each row's node.
UNWIND $runs AS run
OPTIONAL MATCH (a:Author {id: $author[run[0]]})
UNWIND range(run[0], run[1] - 1) AS i
CREATE (d:Document:Unclustered {
  id: $id[i], title: $title[i], description: $description[i], tags: $tags[i],
  taken_at: CASE WHEN $taken_at[i] IS NOT NULL THEN datetime({epochMillis: $taken_at[i]}) END,
  uploaded_at: CASE WHEN $uploaded_at[i] IS NOT NULL THEN datetime({epochMillis: $uploaded_at[i]}) END,
  arrival: coalesce($uploaded_at[i], $taken_at[i]),
  location: CASE WHEN $latitude[i] IS NOT NULL THEN point({latitude: $latitude[i], longitude: $longitude[i]}) END,
  url: $url[i], label: $label[i], platform: $platform[i], parent: $parent[i], root: $root[i], addition: $addition
})
SET d += coalesce($details[i], {})
FOREACH (_ IN CASE WHEN a IS NOT NULL THEN [1] END | CREATE (a)-[:POSTED]->(d))
WITH i, d WHERE $named
RETURN collect(i) AS rows, collect(elementId(d)) AS nodes
