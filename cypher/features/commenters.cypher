// The comments on each of $clusters, by who wrote them. Their sum is the denominator of a cluster's share.
// Comments on one's own documents never count. rows: [cluster, commenter, comments]
UNWIND $clusters AS id
MATCH (c:Cluster {id: id})
CALL (c) {
  MATCH (c)<-[:IN_CLUSTER]-(d)<-[:ON]-()<-[:WROTE]-(person)
  OPTIONAL MATCH (d)<-[:POSTED]-(owner)
  WITH person, owner
  WHERE owner IS NULL OR owner <> person
  RETURN person, count(*) AS comments
}
RETURN collect([id, person.id, comments]) AS rows
