// The documents of an event that drew most comments, reposts and favourites.
MATCH (:Event {id: /* $event */ 'EVENT_ID'})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
WITH d, COUNT { (d)<-[:ON]-() } AS comments
WHERE comments > 0
WITH d, comments ORDER BY comments DESC, d.id LIMIT /* $limit */ 20
OPTIONAL MATCH (d)<-[:POSTED]-(a)
RETURN d.id AS document_id, comments, a.id AS author, coalesce(d.title, d.description) AS text,
       a.handle AS handle, a.display_name AS display_name
ORDER BY comments DESC, document_id
