// The stored documents among $ids. rows: as STORED_DOCUMENT in graph/posts.py, with the author's account
UNWIND $ids AS id
MATCH (d:Document {id: id})
OPTIONAL MATCH (d)<-[:POSTED]-(a:Author)
WITH id, a, properties(d) AS p
RETURN collect([
  id, coalesce(a.account, a.id), p.title, p.description, p.tags, p.taken_at.epochMillis, p.uploaded_at.epochMillis,
  p.location.latitude, p.location.longitude, p.url, p.label, p.platform, p.parent, p.root,
  p.links, p.mentions, p.quoted, p.picture, p.reposts, p.likes, p.private
]) AS rows
