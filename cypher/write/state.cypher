// Set $values on the node that holds the state. A null removes its key.
MERGE (m:Graphevent {id: 'graph'})
SET m += $values
