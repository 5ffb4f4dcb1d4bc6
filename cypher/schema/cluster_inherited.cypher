// Clusters that carry an event's id, since the cluster that gave it has left the event.
CREATE INDEX graphevent_cluster_inherited IF NOT EXISTS FOR (c:Cluster) ON (c.inherited)
