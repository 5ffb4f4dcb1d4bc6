// The events that a revision has taken clusters from: a cluster of each that has some left, and the ids of the rest.
MATCH (e:GrapheventReopened)
WITH e, head(COLLECT { MATCH (e)<-[:PART_OF]-(c:Cluster) RETURN c.id ORDER BY c.position LIMIT 1 }) AS cluster
RETURN collect(cluster) AS clusters, collect(CASE WHEN cluster IS NULL THEN e.id END) AS emptied
