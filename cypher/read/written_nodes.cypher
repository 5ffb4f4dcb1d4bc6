// The documents of the clusters at positions $first to $last.
MATCH (c:Cluster)<-[:IN_CLUSTER]-(d:Document)
WHERE $first <= c.position <= $last
RETURN collect(elementId(d)) AS nodes
