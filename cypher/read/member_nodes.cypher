// The documents of $clusters. rows: [cluster, node]
UNWIND $clusters AS id
MATCH (cluster:Cluster {id: id})<-[:IN_CLUSTER]-(d:Document)
USING INDEX SEEK cluster:Cluster(id)
RETURN collect([id, elementId(d)]) AS rows
