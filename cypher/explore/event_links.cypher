// The links in an event's documents, and who shared each first.
MATCH (:Event {id: /* $event */ 'EVENT_ID'})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
UNWIND d.links AS link
OPTIONAL MATCH (d)<-[:POSTED]-(a)
WITH link, d, a ORDER BY d.arrival, d.id
WITH link, count(DISTINCT d) AS documents, count(DISTINCT a) AS authors, collect([d.arrival, a])[0] AS first
RETURN link, documents, authors, datetime({epochMillis: first[0]}) AS first_shared, first[1].id AS author,
       first[1].handle AS handle, first[1].display_name AS display_name
ORDER BY documents DESC, link LIMIT /* $limit */ 20
