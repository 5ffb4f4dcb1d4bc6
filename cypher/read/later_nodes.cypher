// The $limit clustered documents that arrived first, after $arrival.
MATCH (d:Document)
USING INDEX d:Document(arrival)
WHERE d.arrival > $arrival AND NOT d:Unclustered
WITH d ORDER BY d.arrival, d.id LIMIT $limit
RETURN collect(elementId(d)) AS nodes
