// Apply corrections to all documents of clusters, and lift others. $rows: [cluster, to apply, to lift], one for each
UNWIND $rows AS row
MATCH (cluster:Cluster {id: row[0]})<-[:IN_CLUSTER]-(d:Document)
USING INDEX SEEK cluster:Cluster(id)
WITH d, nullIf([n IN coalesce(d.corrections, []) WHERE NOT n IN row[1] + row[2]] + row[1], []) AS numbers
SET d.corrections = numbers, d.corrected = CASE WHEN numbers IS NOT NULL THEN true END
