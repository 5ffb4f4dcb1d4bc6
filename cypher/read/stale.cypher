// The clusters whose documents have changed, in order. rows: [id, position]
MATCH (c:Stale)
WITH c ORDER BY c.position
RETURN collect([c.id, c.position]) AS rows
