// The orphan replies and waiting comments that await one of $ids. rows: as for loose_posts
UNWIND $ids AS id
CALL (id) {
  MATCH (d:Document {parent: id})
  USING INDEX d:Document(parent)
  RETURN [d.id, d.platform, d.parent, d.root, 'orphan', null] AS row
  UNION ALL
  MATCH (d:Document {root: id})
  USING INDEX d:Document(root)
  RETURN [d.id, d.platform, d.parent, d.root, 'orphan', null] AS row
  UNION ALL
  MATCH (c:Waiting {parent: id})
  USING INDEX c:Waiting(parent)
  WHERE c:Comment
  RETURN [c.id, c.platform, c.parent, null, 'waiting', c.numbered] AS row
}
RETURN collect(row) AS rows
