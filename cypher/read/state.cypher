// The properties of the node that holds the state.
MATCH (m:Graphevent {id: 'graph'})
RETURN properties(m) AS state
