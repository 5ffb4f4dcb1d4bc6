// The number of distinct authors in each of the lists of clusters $groups.
UNWIND $groups AS clusters
CALL (clusters) {
  UNWIND clusters AS id
  MATCH (:Cluster {id: id})<-[:IN_CLUSTER]-()<-[:POSTED]-(a)
  RETURN count(DISTINCT a) AS authors
}
RETURN collect(authors) AS counts
