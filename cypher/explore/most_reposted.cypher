// An event's most reposted documents, by the reposts in the graph or the platform's own count, whichever is more.
MATCH (:Event {id: /* $event */ 'EVENT_ID'})<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)
WITH d, COUNT { (d)<-[:ON]-({kind: 'repost'}) } AS seen
WITH d, CASE WHEN d.reposts > seen THEN d.reposts ELSE seen END AS reposts
WHERE reposts > 0
WITH d, reposts ORDER BY reposts DESC, d.id LIMIT /* $limit */ 20
OPTIONAL MATCH (d)<-[:POSTED]-(a)
RETURN d.id AS document_id, reposts, d.likes AS likes, a.id AS author, coalesce(d.title, d.description) AS text,
       a.handle AS handle, a.display_name AS display_name
ORDER BY reposts DESC, document_id
