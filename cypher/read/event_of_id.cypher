// The event that $id stands for today: its own, or the one that absorbed it. A cluster's id gives its event.
CALL () {
  MATCH (e:Event {id: $id}) RETURN e, 0 AS choice
  UNION ALL
  MATCH (:Cluster {inherited: $id})-[:PART_OF]->(e:Event) RETURN e, 1 AS choice
  UNION ALL
  MATCH (:Cluster {id: 'c' + substring($id, 1)})-[:PART_OF]->(e:Event)
  WHERE left($id, 1) IN ['c', 'e']
  RETURN e, 2 AS choice
}
WITH e, choice ORDER BY choice LIMIT 1
RETURN e.id AS id, choice < 2 AS borne, [(e)<-[:PART_OF]-(c:Cluster) | c.id] AS clusters
