// Clusters in order of first appearance. Those of one window, and those not yet merged, are ranges of it.
CREATE INDEX graphevent_cluster_position IF NOT EXISTS FOR (c:Cluster) ON (c.position)
