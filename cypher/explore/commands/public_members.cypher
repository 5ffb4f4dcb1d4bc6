// The public documents of the $events. rows: [node, its cluster's position, event, the name that a user gave it]
UNWIND $events AS id
MATCH (e:Event {id: id})
WITH e, head([(e)<-[:PART_OF]-(c) WHERE c.given_name IS NOT NULL | c.given_name]) AS given_name
MATCH (e)<-[:PART_OF]-(c)<-[:IN_CLUSTER]-(d)
WHERE d.private IS NULL
RETURN collect([elementId(d), c.position, e.id, given_name]) AS rows
