// The ids of all documents in the $events.
MATCH (e:Event)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
WHERE e.id IN $events
RETURN collect(d.id) AS ids
