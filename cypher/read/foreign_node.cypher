// The label of one node that bears a label of ours and lacks what each of ours has.
MATCH (n:Document|Author|Comment|Cluster|Event|Unclustered|Waiting|Late|Stale)
WHERE NOT (n.id IS :: STRING NOT NULL AND CASE
  WHEN n:Document THEN n.arrival IS NOT NULL
  WHEN n:Comment THEN n.kind IS NOT NULL AND n.parent IS NOT NULL
  WHEN n:Author THEN size(keys(n)) = 1 OR EXISTS { (n)-[:POSTED|WROTE]->(:Document|Comment) }
  WHEN n:Cluster OR n:Event THEN n.documents IS NOT NULL OR EXISTS { (n)-[:IN_CLUSTER|PART_OF]-() }
  ELSE false
END)
RETURN labels(n)[0] AS label
LIMIT 1
