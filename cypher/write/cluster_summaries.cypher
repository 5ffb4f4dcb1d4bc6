// Summarise clusters anew. $rows: [id, documents, start, moment, end, arrival, profile, digest]
UNWIND $rows AS row
MATCH (c:Cluster {id: row[0]})
SET c.documents = row[1], c.start = datetime({epochMillis: row[2]}), c.moment = row[3],
    c.end = datetime({epochMillis: row[4]}), c.arrival = row[5], c.profile = row[6], c.digest = row[7]
