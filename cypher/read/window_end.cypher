// The last of the $size unclustered documents that come after ($arrival, $id).
MATCH (d:Document)
USING INDEX d:Document(arrival)
WHERE d.arrival >= $arrival AND d:Unclustered AND (d.arrival > $arrival OR d.id > $id)
WITH d.arrival AS arrival, d.id AS id
ORDER BY arrival, id
SKIP $size - 1 LIMIT 1
RETURN arrival, id
