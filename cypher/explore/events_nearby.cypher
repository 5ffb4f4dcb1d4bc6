// Other events close to an event, nearest first.
// $days: how long before or after it they may begin
MATCH (e:Event {id: /* $event */ 'EVENT_ID'})
WITH e, duration({days: /* $days */ 365}) AS margin
MATCH (other:Event)
USING INDEX other:Event(location)
WHERE point.distance(other.location, e.location) <= 1000 * /* $km */ 10.0
  AND other <> e AND other.kind = /* $kind */ 'event' AND e.start - margin <= other.start <= e.end + margin
RETURN other.id AS event_id, other.name AS name, other.start AS start, other.authors AS authors,
       round(point.distance(other.location, e.location) / 1000, 2) AS km
ORDER BY km, event_id LIMIT /* $limit */ 20
