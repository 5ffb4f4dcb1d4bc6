// The events among $ids. rows: [id, founded, documents, is reopened]
UNWIND $ids AS id
MATCH (e:Event {id: id})
RETURN collect([id, coalesce(e.founded, 0), e.documents, e:GrapheventReopened]) AS rows
