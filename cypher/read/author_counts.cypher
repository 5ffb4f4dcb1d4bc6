// The number of distinct authors in each of the lists of clusters $groups.
UNWIND $groups AS clusters
CALL (clusters) {
  UNWIND clusters AS id
  MATCH (cluster:Cluster {id: id})<-[:IN_CLUSTER]-()<-[:POSTED]-(a)
  USING INDEX SEEK cluster:Cluster(id)
  RETURN count(DISTINCT a) AS authors
}
RETURN collect(authors) AS counts
