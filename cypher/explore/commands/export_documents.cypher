// The documents $ids with their clusters and events, as DOCUMENT_ROWS in explore/tables.py.
UNWIND $ids AS id
MATCH (d:Document {id: id})
WITH id, d, properties(d) AS p
WHERE $private OR p.private IS NULL
OPTIONAL MATCH (d)<-[:POSTED]-(a)
OPTIONAL MATCH (d)-[member:IN_CLUSTER]->(c)
OPTIONAL MATCH (c)-[:PART_OF]->(e)
OPTIONAL MATCH (d)-[:IN_DEVELOPMENT]->(v:GrapheventDevelopment)
RETURN collect([
  id, c.id, e.id, e.name, e.kind, member.score, a.id, p.title, p.description, p.tags,
  p.taken_at.epochMillis, p.uploaded_at.epochMillis, p.location.latitude, p.location.longitude,
  p.url, p.platform, p.label,
  a.handle, a.display_name, p.links, p.mentions, p.quoted, p.picture, p.reposts, p.likes, p.private,
  e.story_id, v.id
]) AS rows
