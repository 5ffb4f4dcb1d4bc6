// Clusters by the middle of their documents' times, through which a merge finds the events near new ones.
CREATE INDEX graphevent_cluster_moment IF NOT EXISTS FOR (c:Cluster) ON (c.moment)
