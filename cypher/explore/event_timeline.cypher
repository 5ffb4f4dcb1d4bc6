// An event's documents and authors, period by period.
// $unit: year, month, week, day, hour or minute
MATCH (:Event {id: /* $event */ 'EVENT_ID'})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
OPTIONAL MATCH (d)<-[:POSTED]-(a)
RETURN datetime.truncate(/* $unit */ 'hour', coalesce(d.taken_at, d.uploaded_at)) AS period,
       count(d) AS documents, count(DISTINCT a) AS authors
ORDER BY period
