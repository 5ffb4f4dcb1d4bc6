// The documents $ids with their clusters and events, as rows in the order of explore/tables.py's DOCUMENT_ROWS.
UNWIND $ids AS id
MATCH (d:Document {id: id})
OPTIONAL MATCH (d)<-[:POSTED]-(a)
OPTIONAL MATCH (d)-[member:IN_CLUSTER]->(c)
OPTIONAL MATCH (c)-[:PART_OF]->(e)
RETURN collect([
  id, c.id, e.id, e.name, e.kind, member.score, a.id, d.title, d.description, d.tags,
  d.taken_at.epochMillis, d.uploaded_at.epochMillis, d.location.latitude, d.location.longitude,
  d.url, d.platform, d.label
]) AS rows
