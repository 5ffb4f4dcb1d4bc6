// The best events of one kind.
// $kind: event, topic, album or minor
MATCH (e:Event)
WHERE e.kind = /* $kind */ 'event' AND e.score IS NOT NULL AND e.muted_score IS NULL
WITH e ORDER BY e.kind DESC, e.score DESC, e.id LIMIT /* $limit */ 20
RETURN e.id AS event_id, e.name AS name, e.start AS start, e.place AS place,
       e.documents AS documents, e.authors AS authors, e.score AS score, e.headline AS headline
