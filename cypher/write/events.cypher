// Create or describe anew each event. $rows: [id, start, end, latitude, longitude, the other properties]
UNWIND $rows AS row
MERGE (e:Event {id: row[0]})
ON CREATE SET e.founded = $revision
// Only an event that has terms, or had them, can have developments or a story.
FOREACH (_ IN CASE WHEN coalesce(e.terms, row[5].terms) IS NOT NULL THEN [1] END | SET e:GrapheventChanged)
SET e += row[5],
    e.muted_score = null,
    e.start = datetime({epochMillis: row[1]}),
    e.end = datetime({epochMillis: row[2]}),
    e.location = point({latitude: row[3], longitude: row[4]})
