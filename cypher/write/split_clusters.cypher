// Give some documents of a cluster one of their own, in the same event. Both must be summarised anew.
// $rows: [cluster, the new one's id, its position, its documents]
UNWIND $rows AS row
MATCH (old:Cluster {id: row[0]})-[:PART_OF]->(e:Event)
USING INDEX SEEK old:Cluster(id)
CREATE (new:Cluster:Stale)-[:PART_OF {partner: old.id, corrected: true}]->(e)
SET new = old {.*, id: row[1], position: row[2], documents: size(row[3])},
    old:Stale, old.documents = old.documents - size(row[3])
WITH old, new, row
UNWIND row[3] AS id
MATCH (d:Document {id: id})-[member:IN_CLUSTER]->(old)
USING INDEX SEEK d:Document(id)
DELETE member
CREATE (d)-[:IN_CLUSTER]->(new)
