// The clusters of the event $id, each with the evidence of the merge that brought it, if one did.
MATCH (:Event {id: $id})<-[merged:PART_OF]-(c)
RETURN c.id AS cluster, c.documents AS documents, properties(merged) AS evidence
ORDER BY merged.round, cluster
