// Delete up to $limit developments and stories that hold nothing. One that someone else has linked to keeps its id.
CALL () {
  MATCH (n:GrapheventDevelopment) WHERE NOT EXISTS { (n)<-[:IN_DEVELOPMENT]-(:Document) } RETURN n
  UNION ALL
  MATCH (n:GrapheventStory) WHERE NOT EXISTS { (n)<-[:IN_STORY]-(:Event) } RETURN n
}
WITH n WHERE size(keys(n)) > 1 OR COUNT { (n)--() } = COUNT { (n)-[:DEVELOPS]->(:Event) }
  OR EXISTS { (n)-[:DEVELOPS]->(:Event) }
WITH n LIMIT $limit
CALL (n) {
  MATCH (n)-[link:DEVELOPS]->(:Event)
  DELETE link
}
SET n = {id: n.id}
FOREACH (_ IN CASE WHEN COUNT { (n)--() } = 0 THEN [1] END | DELETE n)
RETURN count(*) AS done
