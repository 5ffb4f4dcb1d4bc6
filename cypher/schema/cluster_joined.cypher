// The clusters that one `join` holds together. No other Cluster has this property.
CREATE INDEX graphevent_cluster_joined IF NOT EXISTS FOR (c:Cluster) ON (c.joined)
