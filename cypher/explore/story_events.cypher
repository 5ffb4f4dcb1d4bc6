// The events of an event's story, in order of time.
MATCH (:Event {id: /* $event */ 'EVENT_ID'})-[:IN_STORY]->(s:GrapheventStory)
MATCH (s)<-[:IN_STORY]-(e:Event)
RETURN s.id AS story_id, e.id AS event_id, e.start AS start, e.name AS name, e.documents AS documents
ORDER BY start, event_id LIMIT /* $limit */ 100
