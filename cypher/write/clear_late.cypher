// Mark up to $limit late comments as seen: those on $clusters, or all if that is null.
MATCH (m:Late)
WHERE $clusters IS NULL OR head([(m)-[:ON]->()-[:IN_CLUSTER]->(c) | c.id]) IN $clusters
WITH m LIMIT $limit
REMOVE m:Late
RETURN count(*) AS done
