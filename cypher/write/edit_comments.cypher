// Give stored comments these values. One that gains its author counts anew, so is Late.
// Each parameter is one column of the batch, $details with a map of further properties.
UNWIND range(0, size($id) - 1) AS i
MATCH (c:Comment {id: $id[i]})
SET c += coalesce($details[i], {}), c += {
  text: $text[i], platform: $platform[i], url: $url[i], label: $label[i], title: $title[i], tags: $tags[i],
  created_at: CASE WHEN $created_at[i] IS NOT NULL THEN datetime({epochMillis: $created_at[i]}) END,
  location: CASE WHEN $latitude[i] IS NOT NULL THEN point({latitude: $latitude[i], longitude: $longitude[i]}) END
}
WITH c, i
MATCH (a:Author {id: $author[i]})
WHERE NOT EXISTS { (c)<-[:WROTE]-(:Author) }
CREATE (a)-[:WROTE]->(c)
WITH c
MATCH (c)-[:ON]->(:Document&!Unclustered)
SET c:Late
