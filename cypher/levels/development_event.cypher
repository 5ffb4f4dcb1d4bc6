// The event of the development $id.
MATCH (:GrapheventDevelopment {id: $id})-[:DEVELOPS]->(e:Event)
RETURN e.id AS id
