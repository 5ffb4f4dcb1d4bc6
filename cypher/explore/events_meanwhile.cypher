// What else was going on while an event lasted, anywhere.
MATCH (e:Event {id: /* $event */ 'EVENT_ID'})
MATCH (other:Event)
USING INDEX other:Event(start, end)
WHERE other.start <= e.end AND other.end >= e.start AND other <> e AND other.kind = /* $kind */ 'event'
WITH other ORDER BY other.score DESC, other.id LIMIT /* $limit */ 20
RETURN other.id AS event_id, other.name AS name, other.start AS start, other.place AS place, other.authors AS authors
