// The cluster that has inherited the event id $id.
MATCH (c:Cluster {inherited: $id})
RETURN c.id AS id
