// The domains that an event's documents link to.
MATCH (:Event {id: /* $event */ 'EVENT_ID'})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
UNWIND d.links AS link
OPTIONAL MATCH (d)<-[:POSTED]-(a)
WITH d, a, link, lower(split(split(split(coalesce(split(link, '://')[1], link), '/')[0], '?')[0], '#')[0]) AS host
RETURN CASE WHEN host STARTS WITH 'www.' THEN substring(host, 4) ELSE host END AS domain,
       count(DISTINCT d) AS documents, count(DISTINCT a) AS authors, count(DISTINCT link) AS links
ORDER BY documents DESC, domain LIMIT /* $limit */ 20
