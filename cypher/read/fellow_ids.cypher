// All clusters of the events that $clusters are in.
UNWIND $clusters AS id
MATCH (cluster:Cluster {id: id})-[:PART_OF]->(e:Event)
USING INDEX SEEK cluster:Cluster(id)
WITH DISTINCT e
MATCH (e)<-[:PART_OF]-(c:Cluster)
RETURN collect(c.id) AS ids
