// The next $limit events after the id $after, as rows in the order of explore/tables.py's EVENT_ROWS.
// Only those in $events, unless it is null.
MATCH (e:Event)
WHERE e.id > $after AND ($events IS NULL OR e.id IN $events)
WITH e ORDER BY e.id LIMIT $limit
RETURN collect([
  e.id, e.name, e.kind, e.start.epochMillis, e.end.epochMillis, e.documents, e.authors, e.score,
  e.place, e.location.latitude, e.location.longitude, e.keywords, e.representatives, e.headline, e.headline_document,
  e.story_id
]) AS rows
