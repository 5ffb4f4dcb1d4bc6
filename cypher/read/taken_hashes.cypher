// Those of $hashes that a cluster or an event already has in its id.
CALL () {
  UNWIND $hashes AS hash
  MATCH (:Cluster {id: 'c' + hash})
  RETURN hash
  UNION
  // Few clusters inherit an id, so reading them all costs less than a second look-up for each hash.
  MATCH (c:Cluster)
  USING INDEX c:Cluster(inherited)
  WHERE c.inherited IS NOT NULL
  WITH substring(c.inherited, 1) AS hash
  WHERE hash IN $hashes
  RETURN hash
}
RETURN collect(hash) AS hashes
