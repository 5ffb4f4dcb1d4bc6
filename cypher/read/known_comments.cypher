// The stored comments among $ids, as edit_comments takes them.
UNWIND $ids AS id
MATCH (c:Comment {id: id})
OPTIONAL MATCH (c)<-[:WROTE]-(a:Author)
RETURN collect([id, c.parent, a.id, c.kind, c.created_at.epochMillis, c.text, c.platform, c.numbered]) AS rows
