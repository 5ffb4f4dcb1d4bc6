// Record the size at which each event was announced. $rows: [id, whether to mark its documents too]
UNWIND $rows AS row
MATCH (e:Event {id: row[0]})
SET e.announced = e.documents
WITH e WHERE row[1]
MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d:Document)
SET d.announced = true
