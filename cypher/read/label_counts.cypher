// The labelled documents, counted by label and cluster. rows: [label, cluster, event, documents]
MATCH (d:Document)
WHERE d.label IS NOT NULL
OPTIONAL MATCH (d)-[:IN_CLUSTER]->(c:Cluster)
WITH d.label AS label, c, count(*) AS documents
OPTIONAL MATCH (c)-[:PART_OF]->(e:Event)
RETURN collect([label, c.id, e.id, documents]) AS rows
