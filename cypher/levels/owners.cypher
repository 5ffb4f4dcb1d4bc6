// The event of each of the developments $ids that has one. rows: [development, event]
UNWIND $ids AS id
MATCH (development:GrapheventDevelopment {id: id})-[:DEVELOPS]->(e:Event)
USING INDEX SEEK development:GrapheventDevelopment(id)
RETURN collect([id, e.id]) AS rows
