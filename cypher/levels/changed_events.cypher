// The events whose levels are out of date, in order of time. rows: [id, documents, kind]
MATCH (e:GrapheventChanged)
WHERE e:Event
WITH e ORDER BY e.start, e.id
RETURN collect([e.id, e.documents, e.kind]) AS rows
