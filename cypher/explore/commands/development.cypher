// The development $id, and the ids of its first $most documents.
MATCH (v:GrapheventDevelopment {id: $id})
WHERE v.documents IS NOT NULL
RETURN v.id AS id, v.name AS name, v.headline AS headline, v.start AS start, v.end AS end, v.documents AS documents,
       v.first_document AS first_document, v.headline_document AS headline_document,
       COLLECT { MATCH (v)<-[:IN_DEVELOPMENT]-(d) RETURN d.id ORDER BY d.arrival, d.id LIMIT $most } AS sample
