// The first $limit clusters after position $after.
MATCH (c:Cluster)
WHERE c.position > $after
WITH c ORDER BY c.position LIMIT $limit
RETURN collect(c.id) AS ids
