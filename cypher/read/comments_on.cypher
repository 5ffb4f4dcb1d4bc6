// Who commented on the documents with element ids $nodes. rows: [id, document, author, kind, created_at]
UNWIND $nodes AS node
MATCH (d)<-[:ON]-(m:Comment)<-[:WROTE]-(a:Author)
WHERE elementId(d) = node
RETURN collect([m.id, d.id, a.id, m.kind, m.created_at.epochMillis]) AS rows
