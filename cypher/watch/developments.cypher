// The announced ones among $events, best first, with their unannounced developments of a score of $least or more, and
// the `others`. Of a development's documents, so many are `known`: announced, or from before the addition $first.
UNWIND $events AS id
MATCH (e:Event {id: id})
WHERE e.announced IS NOT NULL AND e.muted_score IS NULL AND e.score >= $least_of_event
MATCH (e)<-[:DEVELOPS]-(v:GrapheventDevelopment)
WHERE v.score >= $least
WITH e, v ORDER BY v.score DESC, v.id
WITH e, collect(v {
  .id, .score, .documents, .start, .announced, headline: coalesce(v.headline, v.name),
  known: CASE WHEN v.announced IS NULL THEN COUNT {
    (v)<-[:IN_DEVELOPMENT]-(d:Document) WHERE d.announced OR coalesce(d.addition, 0) < $first
  } END
}) AS developments
WHERE any(v IN developments WHERE v.announced IS NULL)
RETURN e, developments ORDER BY e.score DESC, e.id
