// All unclustered documents, at a cost that does not depend on how many others there are.
MATCH (d:Unclustered)
RETURN collect(elementId(d)) AS nodes
