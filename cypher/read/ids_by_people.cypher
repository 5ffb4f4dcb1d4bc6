// Up to $limit clusters, to position $through, in which the authors and commenters of $clusters posted or
// commented at about the same time. People with over $most posts and comments say little, and cost much.
UNWIND $clusters AS id
MATCH (c:Cluster {id: id})
CALL (c) {
  MATCH (c)<-[:IN_CLUSTER]-()<-[:POSTED]-(person) RETURN person
  UNION
  MATCH (c)<-[:IN_CLUSTER]-()<-[:ON]-()<-[:WROTE]-(person) RETURN person
}
WITH person, collect(DISTINCT c.moment / $gap) AS moments, collect(DISTINCT c.arrival / $upload_gap) AS arrivals
WHERE COUNT { (person)-[:POSTED]->() } + COUNT { (person)-[:WROTE]->() } <= $most
CALL (person) {
  MATCH (person)-[:POSTED]->()-[:IN_CLUSTER]->(other) RETURN other
  UNION
  MATCH (person)-[:WROTE]->()-[:ON]->()-[:IN_CLUSTER]->(other) RETURN other
}
WITH other, moments, arrivals, other.moment / $gap AS moment, other.arrival / $upload_gap AS arrival
WHERE other.position <= $through
  AND (any(near IN moments WHERE abs(near - moment) <= 1) OR any(near IN arrivals WHERE abs(near - arrival) <= 1))
WITH other, count(*) AS people
ORDER BY people DESC, other.position DESC LIMIT $limit
RETURN collect(other.id) AS ids
