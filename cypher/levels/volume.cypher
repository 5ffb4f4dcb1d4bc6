// The documents of the $events from $start to $end, in periods of $length. All are in milliseconds. One that was taken
// at another time counts by its upload. rows: [the period's number, documents]
UNWIND $events AS id
MATCH (event:Event {id: id})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
USING INDEX SEEK event:Event(id)
WHERE $private OR d.private IS NULL
WITH head([time IN [d.taken_at.epochMillis, d.uploaded_at.epochMillis] WHERE $start <= time <= $end]) AS time
WHERE time IS NOT NULL
WITH toInteger(floor(1.0 * time / $length)) AS period, count(*) AS documents
RETURN collect([period, documents]) AS rows
