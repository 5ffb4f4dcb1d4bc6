// Create comments that are known to be new. Their authors exist. One with no document is Waiting,
// and one on a document that is already clustered is Late.
// Each parameter is one column of the batch, $details with a map of further properties.
UNWIND range(0, size($id) - 1) AS i
OPTIONAL MATCH (a:Author {id: $author[i]})
OPTIONAL MATCH (d:Document {id: $document[i]})
CREATE (c:Comment {
  id: $id[i], parent: $parent[i], kind: $kind[i],
  created_at: CASE WHEN $created_at[i] IS NOT NULL THEN datetime({epochMillis: $created_at[i]}) END,
  text: $text[i], platform: $platform[i], numbered: $numbered[i], title: $title[i], tags: $tags[i],
  url: $url[i], label: $label[i],
  location: CASE WHEN $latitude[i] IS NOT NULL THEN point({latitude: $latitude[i], longitude: $longitude[i]}) END
})
SET c += coalesce($details[i], {})
FOREACH (_ IN CASE WHEN a IS NOT NULL THEN [1] END | CREATE (a)-[:WROTE]->(c))
FOREACH (_ IN CASE WHEN d IS NOT NULL THEN [1] END | CREATE (c)-[:ON]->(d))
FOREACH (_ IN CASE WHEN d IS NULL THEN [1] END | SET c:Waiting)
FOREACH (_ IN CASE WHEN NOT d:Unclustered THEN [1] END | SET c:Late)
