// Part each development from any event but its own. $rows: [development, event]
UNWIND $rows AS row
MATCH (:GrapheventDevelopment {id: row[0]})-[link:DEVELOPS]->(e:Event)
WHERE e.id <> row[1]
DELETE link
