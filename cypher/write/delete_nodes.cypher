// Delete the nodes with element ids $rows. With no DETACH, a relationship that is not ours stops it.
UNWIND $rows AS node
MATCH (n)
WHERE elementId(n) = node
DELETE n
