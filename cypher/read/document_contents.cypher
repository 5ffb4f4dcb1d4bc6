// What clustering sees of the documents with element ids $nodes. That never includes the label.
// rows: [node, id, author, title, description, tags, taken_at, uploaded_at, latitude, longitude]
UNWIND $nodes AS node
MATCH (d)
WHERE elementId(d) = node
OPTIONAL MATCH (d)<-[:POSTED]-(a:Author)
WITH node, a, properties(d) AS p
RETURN collect([
  node, p.id, a.id, p.title, p.description, p.tags, p.taken_at.epochMillis, p.uploaded_at.epochMillis,
  p.location.latitude, p.location.longitude
]) AS rows
