// The event of each of the developments $ids that has one. rows: [development, event]
UNWIND $ids AS id
MATCH (:GrapheventDevelopment {id: id})-[:DEVELOPS]->(e:Event)
RETURN collect([id, e.id]) AS rows
