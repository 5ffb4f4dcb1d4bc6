// The $limit clustered documents that arrived last, up to $arrival, latest first.
MATCH (d:Document)
USING INDEX d:Document(arrival)
WHERE d.arrival <= $arrival AND NOT d:Unclustered
WITH d ORDER BY d.arrival DESC, d.id DESC LIMIT $limit
RETURN collect(elementId(d)) AS nodes
