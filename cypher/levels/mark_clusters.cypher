// Mark the clusters $rows as having documents whose developments are out of date.
UNWIND $rows AS id
MATCH (c:Cluster {id: id})
SET c:GrapheventChanged
