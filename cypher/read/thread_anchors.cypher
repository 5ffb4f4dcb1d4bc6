// What a reply to one of $ids can hang on: a document, or a comment together with the document it is on.
// rows: [id, platform, parent, root, role, numbered]
UNWIND $ids AS id
CALL (id) {
  MATCH (d:Document {id: id})
  RETURN [id, d.platform, null, null, 'document', null] AS row
  UNION ALL
  MATCH (c:Comment {id: id})-[:ON]->(d:Document)
  USING INDEX SEEK c:Comment(id)
  UNWIND [[id, c.platform, null, d.id, 'attached', c.numbered], [d.id, d.platform, null, null, 'document', null]] AS row
  RETURN row
}
RETURN collect(row) AS rows
