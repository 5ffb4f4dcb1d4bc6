// The first $limit clusters up to position $through that have comments which no merge has seen.
MATCH (m:Late)
WITH m
MATCH (m)-[:ON]->()-[:IN_CLUSTER]->(c:Cluster)
WITH DISTINCT c
WHERE c.position <= $through
WITH c ORDER BY c.position LIMIT $limit
RETURN collect(c.id) AS ids
