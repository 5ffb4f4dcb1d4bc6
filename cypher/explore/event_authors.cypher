// Who posted in an event, how much and when.
MATCH (:Event {id: /* $event */ 'EVENT_ID'})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)<-[:POSTED]-(a)
WITH a, coalesce(d.taken_at, d.uploaded_at) AS time
RETURN a.id AS author, count(*) AS documents, min(time) AS first, max(time) AS last,
       a.handle AS handle, a.display_name AS display_name
ORDER BY documents DESC, author LIMIT /* $limit */ 100
