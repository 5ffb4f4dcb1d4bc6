// The $limit best stories, or those of the $ids. A story's score is the sum of its events', so muting counts at once.
MATCH (s:GrapheventStory)
WHERE $ids = [] OR s.id IN $ids
MATCH (s)<-[:IN_STORY]-(e:Event)
WITH s, e ORDER BY e.start, e.id
WITH s, collect(e.id) AS events, sum(e.score) AS score
RETURN s.id AS id, s.name AS name, s.headline AS headline, s.start AS start, s.end AS end, size(events) AS events,
       s.documents AS documents, score, s.headline_document AS headline_document, events AS event_ids
ORDER BY score DESC, id
LIMIT $limit
