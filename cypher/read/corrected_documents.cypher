// The documents that corrections apply to.
// rows: [cluster, its position, corrections, documents, their element ids if $nodes]
MATCH (d:Document {corrected: true})
OPTIONAL MATCH (d)-[:IN_CLUSTER]->(c)
WITH c, d.corrections AS corrections, collect(CASE WHEN $nodes THEN elementId(d) END) AS nodes, count(*) AS documents
RETURN collect([c.id, c.position, corrections, documents, nodes]) AS rows
