// The number of orphan replies and waiting comments, counting at most $limit of the former.
CALL () {
  MATCH (d:Document)
  USING INDEX d:Document(parent)
  WHERE d.parent IS NOT NULL
  WITH d LIMIT $limit
  RETURN count(d) AS orphans
}
CALL () { MATCH (c:Waiting) RETURN count(c) AS waiting }
RETURN orphans + waiting AS posts
