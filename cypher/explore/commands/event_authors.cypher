// The authors of the event $id, from at most $most of its documents.
MATCH (:Event {id: $id})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
WITH d LIMIT $most
MATCH (d)<-[:POSTED]-(a)
RETURN collect(DISTINCT a.id) AS ids
