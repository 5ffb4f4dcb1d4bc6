// The documents $ids. rows: [id, its event, that event's name]
UNWIND $ids AS id
MATCH (d:Document {id: id})
OPTIONAL MATCH (d)-[:IN_CLUSTER]->()-[:PART_OF]->(e:Event)
RETURN collect([id, e.id, e.name]) AS rows
