// Each Cluster has its own id.
CREATE CONSTRAINT graphevent_cluster_id IF NOT EXISTS FOR (n:Cluster) REQUIRE n.id IS UNIQUE
