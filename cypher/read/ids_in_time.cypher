// Up to $limit clusters of $least documents or more, to position $through, from the stretches of time that begin
// at $starts, in that order. In each the latest come first, which is the order of the index, so that the cost
// does not grow with the number of clusters in a stretch.
UNWIND $starts AS start
CALL (start) {
  MATCH (c:Cluster)
  USING INDEX c:Cluster(moment)
  WHERE start <= c.moment < start + $length AND c.documents >= $least AND c.position <= $through
  RETURN c ORDER BY c.moment DESC, c.position DESC LIMIT $limit
}
WITH c LIMIT $limit
RETURN collect(c.id) AS ids
