// Take up to $limit documents out of the clusters with element ids $nodes.
UNWIND $nodes AS node
MATCH (c)<-[member:IN_CLUSTER]-(d:Document)
WHERE elementId(c) = node
WITH d, member LIMIT $limit
DELETE member
SET d:Unclustered
RETURN count(*) AS done
