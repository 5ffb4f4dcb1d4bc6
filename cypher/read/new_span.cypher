// The documents that are in no event: the unclustered, and those of clusters after position $through.
CALL () {
  MATCH (d:Unclustered) RETURN d
  UNION ALL
  MATCH (c:Cluster) WHERE c.position > $through
  MATCH (c)<-[:IN_CLUSTER]-(d) RETURN d
}
RETURN count(d) AS documents, count(d.taken_at) AS photos, min(d.arrival) AS first, max(d.arrival) AS last
