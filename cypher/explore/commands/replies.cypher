// Up to $each replies with text on each of the documents $ids: the most liked and reposted, then the earliest.
// rows: [id, parent, author, handle, display name, created_at, text, likes, reposts]
UNWIND $ids AS id
MATCH (d:Document {id: id})
CALL (d) {
  MATCH (d)<-[:ON]-(c {kind: 'reply'})
  WHERE c.text IS NOT NULL AND ($private OR (c.private IS NULL AND NOT c.id IN $hidden))
  WITH c ORDER BY coalesce(c.likes, 0) + coalesce(c.reposts, 0) DESC, c.created_at, c.id LIMIT $each
  OPTIONAL MATCH (c)<-[:WROTE]-(a)
  RETURN collect([
    c.id, c.parent, a.id, a.handle, a.display_name, c.created_at.epochMillis, left(c.text, $characters), c.likes, c.reposts
  ]) AS rows
}
RETURN id, rows
