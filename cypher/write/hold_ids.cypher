// Let the first document of each cluster stand for a former event id. $rows: [cluster, id]
UNWIND $rows AS row
MATCH (c:Cluster {id: row[0]})
CALL (c, row) {
  MATCH (c)<-[:IN_CLUSTER]-(d:Document)
  WITH d ORDER BY d.arrival, d.id LIMIT 1
  SET d.former_ids = [id IN coalesce(d.former_ids, []) WHERE id <> row[1]] + row[1], d.holds_ids = true
}
