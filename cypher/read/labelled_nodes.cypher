// The last $limit labelled documents to arrive. rows: [node, label]
MATCH (d:Document)
WHERE d.label IS NOT NULL
WITH d ORDER BY d.arrival DESC, d.id DESC LIMIT $limit
RETURN collect([elementId(d), d.label]) AS rows
