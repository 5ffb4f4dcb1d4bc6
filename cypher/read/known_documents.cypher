// The stored documents among $ids, as rows in the order of the documents table.
UNWIND $ids AS id
MATCH (d:Document {id: id})
OPTIONAL MATCH (d)<-[:POSTED]-(a:Author)
RETURN collect([
  id, a.id, d.title, d.description, d.tags, d.taken_at.epochMillis, d.uploaded_at.epochMillis,
  d.location.latitude, d.location.longitude, d.url, d.label, d.platform, d.parent, d.root
]) AS rows
