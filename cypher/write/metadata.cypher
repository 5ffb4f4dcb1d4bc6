// Set $values on the metadata node. A null removes its key.
MERGE (m:Graphevent {id: 'graph'})
SET m += $values
