// Each former event id, with a document that stands for it. rows: [id, document, its cluster]
MATCH (d:Document {holds_ids: true})
OPTIONAL MATCH (d)-[:IN_CLUSTER]->(c)
UNWIND d.former_ids AS id
RETURN collect([id, d.id, c.id]) AS rows
