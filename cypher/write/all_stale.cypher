// Mark up to $limit clusters as in need of a new summary.
MATCH (c:Cluster&!Stale)
WITH c LIMIT $limit
SET c:Stale
RETURN count(*) AS done
