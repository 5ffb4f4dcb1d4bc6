// The documents of each of an event's developments, or of one of them, in order of time.
// $development: a development's id, or all
MATCH (:Event {id: /* $event */ 'EVENT_ID'})<-[:DEVELOPS]-(v:GrapheventDevelopment)<-[:IN_DEVELOPMENT]-(d)
WHERE /* $development */ 'all' IN ['all', v.id]
WITH v, d, coalesce(d.taken_at, d.uploaded_at) AS time ORDER BY v.start, v.id, time, d.id LIMIT /* $limit */ 100
OPTIONAL MATCH (d)<-[:POSTED]-(a)
RETURN v.id AS development_id, d.id AS document_id, time, a.id AS author, coalesce(d.title, d.description) AS text,
       a.handle AS handle, a.display_name AS display_name
