// The public documents of the $events. rows: [node, its cluster's position, event, its cluster]
UNWIND $events AS id
MATCH (e:Event {id: id})<-[:PART_OF]-(c)<-[:IN_CLUSTER]-(d)
USING INDEX SEEK e:Event(id)
WHERE d.private IS NULL
RETURN collect([elementId(d), c.position, e.id, c.id]) AS rows
