// The properties of the metadata node.
MATCH (m:Graphevent {id: 'graph'})
RETURN properties(m) AS metadata
