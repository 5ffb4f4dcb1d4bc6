// An author with their best events, each through one of their documents.
MATCH path = (:Author {id: /* $author */ 'AUTHOR_ID'})-[:POSTED]->()-[:IN_CLUSTER]->()-[:PART_OF]->(e)
WITH e, collect(path)[0] AS path ORDER BY e.score DESC, e.id LIMIT /* $limit */ 12
RETURN path
