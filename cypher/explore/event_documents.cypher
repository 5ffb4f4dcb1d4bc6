// An event's documents, in order of time.
MATCH (:Event {id: /* $event */ 'EVENT_ID'})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
WITH d, coalesce(d.taken_at, d.uploaded_at) AS time ORDER BY time, d.id LIMIT /* $limit */ 100
OPTIONAL MATCH (d)<-[:POSTED]-(a)
RETURN d.id AS document_id, time, a.id AS author, coalesce(d.title, d.description) AS text, d.url AS url,
       a.handle AS handle, a.display_name AS display_name
ORDER BY time, document_id
