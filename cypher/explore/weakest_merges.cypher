// The least certain merges in the best events: where to look first for a mistake.
// $events: how many of the best events to look at
MATCH (e:Event)
WHERE e.score IS NOT NULL
WITH e ORDER BY e.score DESC, e.id LIMIT /* $events */ 100
MATCH (e)<-[merged:PART_OF]-(c)
WHERE merged.probability IS NOT NULL
RETURN e.id AS event_id, e.name AS name, c.id AS cluster_id, c.documents AS documents, merged.probability AS probability
ORDER BY probability, cluster_id LIMIT /* $limit */ 20
