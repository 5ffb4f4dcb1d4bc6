// Whether at least $least documents have no time taken, and one of them is unclustered. So photos that are added
// to photos cost no scan of the graph.
MATCH (new:Unclustered)
WHERE new.taken_at IS NULL
WITH new LIMIT 1
MATCH (d:Document)
WHERE d.taken_at IS NULL
WITH d LIMIT $least
RETURN count(d) >= $least AS enough
