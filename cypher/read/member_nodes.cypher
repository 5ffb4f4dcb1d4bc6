// The documents of $clusters. rows: [cluster, node]
UNWIND $clusters AS id
MATCH (:Cluster {id: id})<-[:IN_CLUSTER]-(d:Document)
RETURN collect([id, elementId(d)]) AS rows
