// The number of clusters that are in an event, from the server's count store.
MATCH (:Cluster)-[:PART_OF]->()
RETURN count(*) AS clusters
