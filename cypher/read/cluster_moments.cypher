// The middle moment of each of $clusters. rows: [id, moment]
UNWIND $clusters AS id
MATCH (c:Cluster {id: id})
RETURN collect([id, c.moment]) AS rows
