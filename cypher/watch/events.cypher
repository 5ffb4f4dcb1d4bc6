// Those of $events that stand out, and are unannounced or have grown by the factor $growth since, best first. Of their
// documents, so many were in an event when it was `announced`, and so many came before the addition $first.
UNWIND $events AS id
MATCH (e:Event {id: id})
WHERE e.score >= $least AND e.muted_score IS NULL AND e.documents >= $growth * coalesce(e.announced, 0)
MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d:Document)
WITH e, count(d.announced) AS announced, count(CASE WHEN coalesce(d.addition, 0) < $first THEN 1 END) AS earlier
RETURN e, announced, earlier ORDER BY e.score DESC, e.id
