// The documents of the $events. rows: [event, node, its development]
UNWIND $events AS id
MATCH (event:Event {id: id})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
USING INDEX SEEK event:Event(id)
OPTIONAL MATCH (d)-[:IN_DEVELOPMENT]->(v:GrapheventDevelopment)
RETURN collect([id, elementId(d), v.id]) AS rows
