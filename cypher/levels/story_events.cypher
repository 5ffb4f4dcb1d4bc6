// The events whose stories may change: those that changed, or whose story lost an event; up to $near others of the
// $kinds that begin within $days of these; and all in their stories. rows: as _EVENTS in stages/levels.py
CALL () {
  MATCH (e:GrapheventChanged) WHERE e:Event RETURN e
  UNION
  MATCH (s:GrapheventStory) WHERE s.events <> COUNT { (s)<-[:IN_STORY]-(:Event) }
  MATCH (s)<-[:IN_STORY]-(e:Event) RETURN e
}
WITH collect(e) AS changed, min(e.start) AS first, max(e.start) AS last
UNWIND changed + COLLECT {
  MATCH (e:Event)
  WHERE e.kind IN $kinds AND e.score IS NOT NULL AND NOT e:GrapheventChanged
  WITH e WHERE first - duration({days: $days}) <= e.start <= last + duration({days: $days})
  RETURN e ORDER BY abs(e.start.epochSeconds - last.epochSeconds), e.id LIMIT $near
} AS chosen
OPTIONAL MATCH (chosen)-[:IN_STORY]->(s:GrapheventStory)
WITH DISTINCT s, CASE WHEN s IS NULL THEN chosen END AS alone
UNWIND CASE WHEN s IS NULL THEN [alone] ELSE [(s)<-[:IN_STORY]-(e:Event) | e] END AS e
RETURN collect([
  e.id, s.id, e.terms, e.name, e.headline, e.headline_document, e.keywords, e.kind, e.start.epochMillis,
  e.end.epochMillis, e.documents
]) AS rows
