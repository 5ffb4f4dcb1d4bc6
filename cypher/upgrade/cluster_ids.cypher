// Format 1: the ids that stand for a cluster's event, but that no event has. With $absorbed, an absorbed
// cluster's own counts too. rows: [cluster, id, whether it was inherited]
MATCH (c:Cluster)
UNWIND [c.inherited, CASE WHEN $absorbed AND EXISTS { (c)-[:PART_OF]->() } THEN 'e' + substring(c.id, 1) END] AS id
WITH c, id WHERE id IS NOT NULL AND NOT EXISTS { (:Event {id: id}) }
WITH c, id ORDER BY c.position
RETURN collect([c.id, id, coalesce(id = c.inherited, false)]) AS rows
