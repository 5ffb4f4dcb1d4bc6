// The stored comments among $ids, as rows in the order of the comments table.
UNWIND $ids AS id
MATCH (c:Comment {id: id})
OPTIONAL MATCH (c)<-[:WROTE]-(a:Author)
RETURN collect([id, c.parent, a.id, c.kind, c.created_at.epochMillis, c.text, c.platform, c.numbered]) AS rows
