// How many corrections the clusters carry.
MATCH (c:Cluster)
RETURN count(DISTINCT c.joined) + count(c.detached) + count(c.given_name) AS corrections
