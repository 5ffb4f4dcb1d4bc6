// The comments on the documents $ids, as COMMENT_ROWS in explore/tables.py.
UNWIND $ids AS id
MATCH (d:Document {id: id})<-[:ON]-(c)
USING INDEX SEEK d:Document(id)
WHERE $private OR (coalesce(d.private, c.private) IS NULL AND NOT c.id IN $hidden)
OPTIONAL MATCH (d)-[:IN_CLUSTER]->()-[:PART_OF]->(e)
OPTIONAL MATCH (c)<-[:WROTE]-(a)
WITH id, e, a, properties(c) AS p ORDER BY id, p.created_at, p.id
RETURN collect([
  p.id, coalesce(p.parent, id), id, e.id, p.kind, a.id, p.created_at.epochMillis, p.text, p.title, p.tags,
  p.location.latitude, p.location.longitude, p.url, p.platform, p.label,
  a.handle, a.display_name, p.links, p.mentions, p.quoted, p.picture, p.reposts, p.likes, p.private
]) AS rows
