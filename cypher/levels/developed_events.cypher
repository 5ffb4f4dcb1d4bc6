// The events that have developments: among the $events, or among all if that is null.
CALL () {
  UNWIND $events AS id
  MATCH (e:Event {id: id}) WHERE EXISTS { (e)<-[:DEVELOPS]-(:GrapheventDevelopment) } RETURN e
  UNION
  MATCH (:GrapheventDevelopment)-[:DEVELOPS]->(e:Event) WHERE $events IS NULL RETURN e
}
RETURN collect(e.id) AS ids
