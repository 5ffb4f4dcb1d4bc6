// The documents and comments with the ids $ids. rows: [id, label, platform, private]
UNWIND $ids AS id
CALL (id) {
  MATCH (n:Document {id: id}) RETURN n, 'Document' AS label
  UNION ALL
  MATCH (n:Comment {id: id}) RETURN n, 'Comment' AS label
}
RETURN collect([id, label, n.platform, n.private]) AS rows
