// Authors who bridge events. Each pair of events shares one point among the authors who posted in both.
// $events: how many of the best events to look at
MATCH (e:Event)
WHERE e.kind = 'event' AND e.score IS NOT NULL
WITH e ORDER BY e.kind DESC, e.score DESC, e.id LIMIT /* $events */ 200
MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-()<-[:POSTED]-(a)
WITH a, collect(DISTINCT e.id) AS events
UNWIND events AS one
UNWIND [id IN events WHERE id > one] AS other
WITH one, other, collect({id: a.id, handle: a.handle, display_name: a.display_name, events: size(events)}) AS bridges
UNWIND bridges AS bridge
RETURN bridge.id AS author, bridge.events AS events, round(sum(1.0 / size(bridges)), 6) AS bridging,
       count(CASE size(bridges) WHEN 1 THEN 1 END) AS only_link,
       bridge.handle AS handle, bridge.display_name AS display_name
ORDER BY bridging DESC, author LIMIT /* $limit */ 20
