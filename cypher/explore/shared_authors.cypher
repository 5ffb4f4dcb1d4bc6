// Who posted in both of two events.
MATCH (e:Event {id: /* $event */ 'EVENT_ID'}), (other:Event {id: /* $other_event */ 'OTHER_EVENT_ID'})
UNWIND [e, other] AS either
WITH DISTINCT e, other, either
MATCH (either)<-[:PART_OF]-()<-[:IN_CLUSTER]-()<-[:POSTED]-(a)
WITH a, count(CASE either WHEN e THEN 1 END) AS in_event, count(CASE either WHEN other THEN 1 END) AS in_other
WHERE in_event > 0 AND in_other > 0
RETURN a.id AS author, in_event, in_other,
       a.handle AS handle, a.display_name AS display_name
ORDER BY in_event + in_other DESC, author LIMIT /* $limit */ 100
