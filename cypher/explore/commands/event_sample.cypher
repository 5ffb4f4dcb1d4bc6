// Every $step-th document of the event $id. rows: [author, taken_at, uploaded_at, comments]
MATCH (:Event {id: $id})<-[:PART_OF]-(c)
MATCH (c)<-[:IN_CLUSTER]-(d)
WITH collect(d) AS documents, count(DISTINCT c) AS clusters
CALL (documents) {
  UNWIND range(0, size(documents) - 1, $step) AS position
  WITH documents[position] AS d
  OPTIONAL MATCH (d)<-[:POSTED]-(a)
  RETURN collect([a.id, d.taken_at.epochMillis, d.uploaded_at.epochMillis, COUNT { (d)<-[:ON]-() }]) AS rows
}
RETURN clusters, rows
