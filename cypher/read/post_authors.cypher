// The posts with element ids $nodes. rows: [id, its author's id]
UNWIND $nodes AS node
MATCH (post)
WHERE elementId(post) = node
OPTIONAL MATCH (post)<-[:POSTED|WROTE]-(author:Author)
RETURN collect([post.id, author.id]) AS rows
