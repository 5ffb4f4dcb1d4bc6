// Who else posted in the $events, from at most $each documents of each; those in most of them first.
UNWIND $events AS id
MATCH (e:Event {id: id})
CALL (e) {
  MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
  WITH d LIMIT $each
  MATCH (d)<-[:POSTED]-(other)
  RETURN other, count(*) AS documents
}
WITH other, collect(id) AS event_ids, sum(documents) AS documents
WHERE other.id <> $id
RETURN other.id AS author, size(event_ids) AS events, documents, event_ids,
       other.handle AS handle, other.display_name AS display_name
ORDER BY events DESC, documents DESC, author LIMIT $limit
