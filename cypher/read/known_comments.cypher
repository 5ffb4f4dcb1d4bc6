// The stored comments among $ids. rows: as STORED_COMMENT in graph/posts.py, with the author's account
UNWIND $ids AS id
MATCH (c:Comment {id: id})
OPTIONAL MATCH (c)<-[:WROTE]-(a:Author)
WITH id, a, properties(c) AS p
RETURN collect([
  id, p.parent, coalesce(a.account, a.id), p.kind, p.created_at.epochMillis, p.text, p.platform,
  p.links, p.mentions, p.quoted, p.picture, p.reposts, p.likes, p.private,
  p.title, p.tags, p.location.latitude, p.location.longitude, p.url, p.label, p.numbered
]) AS rows
