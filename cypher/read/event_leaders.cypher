// Each event with its oldest cluster. rows: [cluster, event]
MATCH (c:Cluster)-[p:PART_OF]->(e:Event)
WHERE p.partner IS NULL
RETURN collect([c.id, e.id]) AS rows
