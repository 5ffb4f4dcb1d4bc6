// The label of one node that bears a label of ours and lacks what each of ours has.
MATCH (n:Document|Author|Comment|Cluster|Event|Unclustered|Waiting|Late|Stale)
WHERE NOT (n.id IS :: STRING NOT NULL AND CASE
  WHEN n:Document THEN n.arrival IS :: INTEGER NOT NULL
  WHEN n:Comment THEN coalesce(n.kind IN ['reply', 'repost', 'favourite'], false)
    AND (n.parent IS NOT NULL OR EXISTS { (n)-[:ON]->(:Document) })
  WHEN n:Author THEN all(key IN keys(n) WHERE key IN ['id', 'account', 'platform', 'handle', 'display_name'])
    OR EXISTS { (n)-[:POSTED|WROTE]->(:Document|Comment) }
  WHEN n:Cluster THEN n.position IS :: INTEGER NOT NULL AND n.profile IS NOT NULL
  WHEN n:Event THEN n.id =~ 'e[0-9a-f]+' AND n.documents IS :: INTEGER NOT NULL AND n.score IS NOT NULL
  ELSE false
END)
RETURN labels(n)[0] AS label
LIMIT 1
