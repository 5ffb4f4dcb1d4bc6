// The next $limit document ids after $after.
MATCH (d:Document)
WHERE d.id > $after
WITH d.id AS id ORDER BY id LIMIT $limit
RETURN collect(id) AS ids
