// The $limit best events.
MATCH (e:Event)
USING INDEX e:Event(score)
WHERE e.score IS NOT NULL AND e.muted_score IS NULL
RETURN e ORDER BY e.score DESC, e.documents DESC, e.id LIMIT $limit
