// The ties of the best events' authors: to each event that they posted in, and to each author they commented on there.
// $events: how many of the best events to look at
MATCH (e:Event)
WHERE e.kind = 'event' AND e.score IS NOT NULL
WITH e ORDER BY e.kind DESC, e.score DESC, e.id LIMIT /* $events */ 200
MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)<-[:POSTED]-(a)
CALL (e, d, a) {
  RETURN a AS person, 'posted in' AS tie, e.id AS target, e.name AS name
  UNION ALL
  MATCH (d)<-[:ON]-()<-[:WROTE]-(commenter)
  WHERE commenter <> a
  RETURN commenter AS person, 'commented on' AS tie, a.id AS target, null AS name
}
RETURN person.id AS author, tie, target, name, count(*) AS times,
       person.handle AS handle, person.display_name AS display_name
ORDER BY author, tie, target
