// Of the large event $event: the documents of changed clusters and developments, the $near documents that arrived
// nearest to them, and the rest of all their developments. In order of arrival. rows: [event, node, its development]
MATCH (e:Event {id: $event})
CALL (e) {
  MATCH (e)<-[:PART_OF]-(c)
  WHERE c:GrapheventChanged OR NOT EXISTS { (e)<-[:DEVELOPS]-(:GrapheventDevelopment) }
  MATCH (c)<-[:IN_CLUSTER]-(d)
  RETURN d
  UNION
  MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)-[:IN_DEVELOPMENT]->(v:GrapheventDevelopment)
  WITH e, v, collect(d) AS held
  WHERE coalesce(v.documents, 0) <> size(held) OR NOT EXISTS { (v)-[:DEVELOPS]->(e) }
  UNWIND held AS d
  RETURN d
}
WITH e, collect(d) AS changed, percentileDisc(d.arrival, 0.5) AS middle
UNWIND changed + COLLECT {
  MATCH (e)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d) RETURN d ORDER BY abs(d.arrival - middle), d.id LIMIT $near
} AS chosen
OPTIONAL MATCH (chosen)-[:IN_DEVELOPMENT]->(v:GrapheventDevelopment)
WITH DISTINCT e, v, CASE WHEN v IS NULL THEN chosen END AS alone
UNWIND CASE WHEN v IS NULL THEN [alone] ELSE COLLECT {
  MATCH (v)<-[:IN_DEVELOPMENT]-(d:Document)-[:IN_CLUSTER]->()-[:PART_OF]->(home) WHERE home = e RETURN d
} END AS d
WITH v, d ORDER BY d.arrival, d.id
RETURN collect([$event, elementId(d), v.id]) AS rows
