// Where an author was and when: all their events and albums, in order of time.
MATCH (:Author {id: /* $author */ 'AUTHOR_ID'})-[:POSTED]->(d)-[:IN_CLUSTER]->()-[:PART_OF]->(e)
RETURN e.id AS event_id, e.name AS name, e.kind AS kind, e.start AS start, e.place AS place, count(d) AS posted
ORDER BY start, event_id LIMIT /* $limit */ 200
