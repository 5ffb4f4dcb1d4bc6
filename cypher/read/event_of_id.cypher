// The event that has the id $id or holds the cluster $id.
CALL () {
  MATCH (e:Event {id: $id}) RETURN e
  UNION ALL
  MATCH (:Cluster {id: $id})-[:PART_OF]->(e:Event) RETURN e
}
RETURN e.id AS id, [(e)<-[:PART_OF]-(c:Cluster) | c.id] AS clusters
