// Mark the clusters $rows as up to date.
UNWIND $rows AS id
MATCH (c:Cluster {id: id})
REMOVE c:Stale
