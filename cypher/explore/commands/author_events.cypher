// The $limit best events of the author $id, and how many they have. Reads at most $most of their documents.
MATCH (:Author {id: $id})-[:POSTED]->(d)
WITH d LIMIT $most
MATCH (d)-[:IN_CLUSTER]->(c)
WITH c, count(*) AS posted
MATCH (c)-[:PART_OF]->(e)
WITH e, sum(posted) AS posted
ORDER BY e.score DESC, e.documents DESC, e.id
WITH collect({e: e, posted: posted}) AS events
RETURN size(events) AS count, events[..$limit] AS events
