// Who was first with an event's developments, and how many documents these came to.
MATCH (:Event {id: /* $event */ 'EVENT_ID'})<-[:DEVELOPS]-(v:GrapheventDevelopment)
MATCH (document:Document {id: v.first_document})<-[:POSTED]-(a)
USING INDEX SEEK document:Document(id)
RETURN a.id AS author, count(v) AS developments, sum(v.documents) AS documents, a.handle AS handle,
       a.display_name AS display_name
ORDER BY documents DESC, author LIMIT /* $limit */ 20
