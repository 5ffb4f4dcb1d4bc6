// The clusters, to position $through, of the last $limit documents that arrived from $first to $last, latest first.
// Left out are those that someone else has linked to, or to whose event. rows: [id, documents]
MATCH (d:Document)
USING INDEX d:Document(arrival)
WHERE $first <= d.arrival <= $last AND NOT d:Unclustered
WITH d ORDER BY d.arrival DESC, d.id DESC LIMIT $limit
MATCH (d)-[:IN_CLUSTER]->(c:Cluster)
WHERE c.position <= $through
WITH c, max(d.arrival) AS latest
MATCH (c)-[:PART_OF]->(e:Event)
WHERE COUNT { (c)--() } = COUNT { (c)<-[:IN_CLUSTER]-() } + 1
WITH e, collect([c, latest]) AS clusters
WHERE COUNT { (e)--() } = COUNT { (e)<-[:PART_OF]-() } + COUNT { (e)<-[:DEVELOPS]-(:GrapheventDevelopment) }
  + COUNT { (e)-[:IN_STORY]->(:GrapheventStory) }
UNWIND clusters AS cluster
WITH cluster[0] AS c, cluster[1] AS latest
WITH c ORDER BY latest DESC, c.position
RETURN collect([c.id, c.documents]) AS rows
