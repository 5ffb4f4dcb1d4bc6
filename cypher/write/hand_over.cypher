// Before documents leave an event, pass their former ids and the names among their corrections ($names) to the
// first document that stays. If none does, a thread's root takes them and the event's id; a name, only a new root.
// $rows: [document, the root on which it becomes a comment or null]; $leaving: those documents
UNWIND $rows AS row
MATCH (d:Document {id: row[0]})
OPTIONAL MATCH (d)-[:IN_CLUSTER]->(c)
OPTIONAL MATCH (c)-[:PART_OF]->(e)
WITH coalesce(e, c, d) AS home, e, min(row[1]) AS root_id,
     collect(DISTINCT d.former_ids) AS id_lists, collect(DISTINCT d.corrections) AS number_lists
WITH home, e, root_id, reduce(ids = [], more IN id_lists | ids + more) AS ids,
     [n IN $names WHERE any(numbers IN number_lists WHERE n IN numbers)] AS names
WHERE root_id IS NOT NULL OR size(ids + names) > 0
WITH e, root_id, ids, names, head(COLLECT {
  MATCH (home)<-[:PART_OF]-{0,1}(c:Cluster)<-[:IN_CLUSTER]-(d:Document)
  WHERE NOT d.id IN $leaving
  RETURN d ORDER BY c.position, d.arrival, d.id LIMIT 1
}) AS staying
OPTIONAL MATCH (root:Document {id: root_id})
WITH e, root_id, names, staying, coalesce(staying, root) AS heir,
     ids + CASE WHEN staying IS NULL AND e IS NOT NULL THEN [e.id] ELSE [] END AS ids,
     size(names) > 0 AND (staying IS NOT NULL OR coalesce(root:Unclustered, false)) AS passes_name
ORDER BY e.id
CALL (heir, ids, names, passes_name) {
  FOREACH (_ IN CASE WHEN size(ids) > 0 THEN [1] END |
    SET heir.former_ids = [id IN coalesce(heir.former_ids, []) WHERE NOT id IN ids] + ids, heir.holds_ids = true)
  FOREACH (_ IN CASE WHEN passes_name THEN [1] END |
    SET heir.corrections = [n IN coalesce(heir.corrections, []) WHERE NOT n IN names] + names, heir.corrected = true)
}
WITH e, root_id, names, staying, passes_name
WHERE staying IS NULL AND e IS NOT NULL
RETURN e.id AS event, CASE WHEN size(names) > 0 THEN e.name END AS name, root_id AS document, passes_name
