// The element ids of the Events $events and the Clusters $clusters, where they exist.
CALL () {
  UNWIND $events AS id MATCH (n:Event {id: id}) RETURN n
  UNION ALL
  UNWIND $clusters AS id MATCH (n:Cluster {id: id}) RETURN n
}
RETURN collect(elementId(n)) AS nodes
