// Create or describe anew each event. $rows: [id, start, end, latitude, longitude, the other properties]
UNWIND $rows AS row
MERGE (e:Event {id: row[0]})
ON CREATE SET e.founded = $revision
SET e += row[5],
    e.muted_score = null,
    e.start = datetime({epochMillis: row[1]}),
    e.end = datetime({epochMillis: row[2]}),
    e.location = point({latitude: row[3], longitude: row[4]})
