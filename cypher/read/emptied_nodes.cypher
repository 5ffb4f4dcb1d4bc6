// The element ids of the clusters and events that hold nothing but the documents with element ids $documents.
UNWIND $documents AS node
MATCH (d)-[:IN_CLUSTER]->(c:Cluster)
WHERE elementId(d) = node
WITH c, count(*) AS leaving
WHERE leaving = COUNT { (c)<-[:IN_CLUSTER]-() }
OPTIONAL MATCH (c)-[:PART_OF]->(e:Event)
WITH e, collect(c) AS clusters
UNWIND clusters + CASE WHEN size(clusters) = COUNT { (e)<-[:PART_OF]-() } THEN [e] ELSE [] END AS n
RETURN collect(elementId(n)) AS nodes
