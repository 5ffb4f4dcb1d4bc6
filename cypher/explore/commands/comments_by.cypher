// Comments by the $authors on other people's documents in the event $id, from at most $most of its documents.
MATCH (:Event {id: $id})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
WITH d LIMIT $most
MATCH (d)<-[:ON]-()<-[:WROTE]-(commenter)
WHERE commenter.id IN $authors AND NOT EXISTS { (d)<-[:POSTED]-(commenter) }
RETURN count(*) AS comments
