// Events that share authors with an event. The overlap is the share of both events' authors who are in both.
MATCH (e:Event {id: /* $event */ 'EVENT_ID'})<-[:PART_OF]-()<-[:IN_CLUSTER]-()<-[:POSTED]-(a)
WITH DISTINCT e, a
MATCH (a)-[:POSTED]->()-[:IN_CLUSTER]->(c)
WITH DISTINCT e, a, c
MATCH (c)-[:PART_OF]->(other)
WHERE other <> e AND other.kind = /* $kind */ 'event'
WITH e, other, count(DISTINCT a) AS shared_authors
RETURN other.id AS event_id, other.name AS name, other.start AS start, shared_authors,
       toFloat(shared_authors) / (e.authors + other.authors - shared_authors) AS overlap,
       [word IN other.keywords WHERE word IN e.keywords] AS shared_keywords
ORDER BY shared_authors DESC, overlap DESC, event_id LIMIT /* $limit */ 20
