// The accounts that an event's documents mention.
MATCH (:Event {id: /* $event */ 'EVENT_ID'})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
UNWIND d.mentions AS mention
OPTIONAL MATCH (d)<-[:POSTED]-(a)
WITH lower(mention) AS folded, min(mention) AS mention, count(DISTINCT d) AS documents, count(DISTINCT a) AS authors
RETURN mention, documents, authors
ORDER BY documents DESC, mention LIMIT /* $limit */ 20
