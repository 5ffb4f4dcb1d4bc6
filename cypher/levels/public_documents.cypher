// The public documents of the $events. rows: [event, node, its development, its author's handle]
UNWIND $events AS id
MATCH (event:Event {id: id})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
USING INDEX SEEK event:Event(id)
WHERE d.private IS NULL
RETURN collect([
  id, elementId(d), head([(d)-[:IN_DEVELOPMENT]->(v:GrapheventDevelopment) | v.id]),
  head([(d)<-[:POSTED]-(a) | a.handle])
]) AS rows
