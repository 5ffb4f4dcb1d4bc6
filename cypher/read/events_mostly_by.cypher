// The events in which the $authors have posted more than half of the documents.
MATCH (a:Author)-[:POSTED]->()-[:IN_CLUSTER]->()-[:PART_OF]->(e:Event)
WHERE a.id IN $authors
WITH e, count(*) AS theirs
WHERE 2 * theirs > e.documents
RETURN collect(e.id) AS ids
