// The collection's timeline: how many events began in each period, and the best of them.
// $unit: year, month, week or day
MATCH (e:Event)
WHERE e.kind = /* $kind */ 'event' AND e.score IS NOT NULL
WITH e ORDER BY e.score DESC, e.id
WITH date.truncate(/* $unit */ 'month', e.start) AS period, collect(e) AS events, sum(e.documents) AS documents
RETURN period, size(events) AS events, documents, events[0].id AS best_id, events[0].name AS best
ORDER BY period
