// The event of the document that stands for the former event id $id.
MATCH (d:Document {holds_ids: true})
WHERE $id IN d.former_ids
MATCH (d)-[:IN_CLUSTER]->()-[:PART_OF]->(e:Event)
WITH e ORDER BY d.id LIMIT 1
RETURN e.id AS id, [(e)<-[:PART_OF]-(c:Cluster) | c.id] AS clusters
