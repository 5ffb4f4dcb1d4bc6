// The people who posted in the same events as an author.
MATCH (a:Author {id: /* $author */ 'AUTHOR_ID'})-[:POSTED]->()-[:IN_CLUSTER]->(c)
WITH DISTINCT a, c
MATCH (c)-[:PART_OF]->(e)
WITH DISTINCT a, e
WHERE e.kind = /* $kind */ 'event'
MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-()<-[:POSTED]-(other)
WHERE other <> a
WITH DISTINCT other, e ORDER BY e.score DESC, e.id
RETURN other.id AS author, count(e) AS shared_events, collect(e.name)[..3] AS such_as,
       other.handle AS handle, other.display_name AS display_name
ORDER BY shared_events DESC, author LIMIT /* $limit */ 20
