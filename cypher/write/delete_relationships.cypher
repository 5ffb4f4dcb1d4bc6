// Delete up to $limit of our relationships on the nodes with element ids $nodes.
UNWIND $nodes AS node
MATCH (n)-[link:POSTED|WROTE|ON|IN_CLUSTER|PART_OF|IN_DEVELOPMENT|DEVELOPS|IN_STORY]-()
WHERE elementId(n) = node
WITH link LIMIT $limit
DELETE link
RETURN count(*) AS done
