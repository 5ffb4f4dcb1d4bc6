// The geotags of each of the $events, counted in squares of $degrees. squares: [row, column, documents, people]
UNWIND $events AS id
MATCH (event:Event {id: id})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
USING INDEX SEEK event:Event(id)
WITH id, d, d.location AS point
WHERE point IS NOT NULL AND ($private OR d.private IS NULL)
OPTIONAL MATCH (d)<-[:POSTED]-(a)
WITH id, toInteger(floor(point.latitude / $degrees)) AS row, toInteger(floor(point.longitude / $degrees)) AS column,
     count(*) AS documents, count(DISTINCT a) AS people
RETURN id, collect([row, column, documents, people]) AS squares
