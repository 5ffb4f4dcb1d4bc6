// The clusters up to position $through that the joins $joins hold together.
UNWIND $joins AS number
MATCH (c:Cluster {joined: number})
WHERE c.position <= $through
RETURN collect(c.id) AS ids
