// The documents $ids in order of arrival, each with its cluster if that is in an event.
// rows: [id, cluster, the cluster's documents]
UNWIND $ids AS id
MATCH (d:Document {id: id})
OPTIONAL MATCH (d)-[:IN_CLUSTER]->(c:Cluster)-[:PART_OF]->()
WITH d, c ORDER BY d.arrival, d.id
RETURN collect([d.id, c.id, c.documents]) AS rows
