// Take up to $limit documents out of the clusters $clusters, each standing for the id of the event that it was in.
UNWIND $clusters AS id
MATCH (c:Cluster {id: id})<-[member:IN_CLUSTER]-(d:Document)
USING INDEX SEEK c:Cluster(id)
WITH c, d, member LIMIT $limit
OPTIONAL MATCH (c)-[:PART_OF]->(e:Event)
DELETE member
SET d:Unclustered, e:GrapheventReopened
FOREACH (_ IN CASE WHEN e IS NOT NULL THEN [1] END |
  SET d.former_ids = [id IN coalesce(d.former_ids, []) WHERE id <> e.id] + e.id, d.holds_ids = true)
RETURN count(*) AS done
