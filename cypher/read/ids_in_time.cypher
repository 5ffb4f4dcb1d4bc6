// Up to $limit clusters, to position $through, from the stretches of time that begin at $starts, in that order.
UNWIND $starts AS start
CALL (start) {
  MATCH (c:Cluster)
  USING INDEX c:Cluster(moment)
  WHERE start <= c.moment < start + $length AND c.position <= $through
  RETURN c ORDER BY c.position DESC
}
WITH c LIMIT $limit
RETURN collect(c.id) AS ids
