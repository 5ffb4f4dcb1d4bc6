// All of an event's developments, in order of time.
MATCH (:Event {id: /* $event */ 'EVENT_ID'})<-[:DEVELOPS]-(v:GrapheventDevelopment)
RETURN v.id AS development_id, v.start AS start, coalesce(v.headline, v.name) AS headline, v.documents AS documents,
       v.authors AS authors, v.first_document AS first_document
ORDER BY start, development_id LIMIT /* $limit */ 100
