// The ids of about $most documents, evenly spread, of the cluster $id, and how many it has.
MATCH (:Cluster {id: $id})<-[:IN_CLUSTER]-(d)
WITH d.id AS id ORDER BY d.arrival, id
WITH collect(id) AS ids
RETURN size(ids) AS documents, [position IN range(0, size(ids) - 1, 1 + size(ids) / $most) | ids[position]] AS ids
