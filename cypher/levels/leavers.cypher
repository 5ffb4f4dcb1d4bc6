// The element ids of the documents that have left the event of their development, or whose event is gone, or is no
// longer of the $kinds and the $least size that have developments.
CALL () {
  MATCH (e:GrapheventChanged)<-[:DEVELOPS]-(v:GrapheventDevelopment)
  RETURN e, v
  UNION ALL
  MATCH (v:GrapheventDevelopment)
  WHERE NOT EXISTS { (v)-[:DEVELOPS]->(:Event) }
  RETURN null AS e, v
}
MATCH (v)<-[:IN_DEVELOPMENT]-(d:Document)
WHERE e IS NULL OR NOT (e.kind IN $kinds AND e.documents >= $least)
  OR NOT e IN [(d)-[:IN_CLUSTER]->()-[:PART_OF]->(home) | home]
RETURN collect(elementId(d)) AS nodes
