// Record that each development needs no further announcement. $rows: [id, whether to mark its documents too]
UNWIND $rows AS row
MATCH (v:GrapheventDevelopment {id: row[0]})
SET v.announced = true
WITH v WHERE row[1]
MATCH (v)<-[:IN_DEVELOPMENT]-(d:Document)
SET d.announced = true
