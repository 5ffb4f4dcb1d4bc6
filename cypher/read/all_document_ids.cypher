// The id of every document.
MATCH (d:Document)
WHERE d.id IS NOT NULL
RETURN collect(d.id) AS ids
