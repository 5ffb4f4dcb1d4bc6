// Part each development from any event but its own. $rows: [development, event]
UNWIND $rows AS row
MATCH (development:GrapheventDevelopment {id: row[0]})-[link:DEVELOPS]->(e:Event)
USING INDEX SEEK development:GrapheventDevelopment(id)
WHERE e.id <> row[1]
DELETE link
