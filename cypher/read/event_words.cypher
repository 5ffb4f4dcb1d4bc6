// The events $ids. rows: [id, name, documents, keywords, whether it is muted]
UNWIND $ids AS id
MATCH (e:Event {id: id})
RETURN collect([id, e.name, e.documents, e.keywords, e.muted_score IS NOT NULL]) AS rows
