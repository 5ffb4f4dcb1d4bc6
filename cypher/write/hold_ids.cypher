// Let the first document of each cluster stand for a former event id. $rows: [cluster, id], and third the id
// that it gave way to, if that was a joining of two events worth telling
MATCH (state:Graphevent {id: 'graph'})
UNWIND $rows AS row
OPTIONAL MATCH (e:Event {id: row[2]})
SET e.joined_in = state.addition
WITH row
MATCH (c:Cluster {id: row[0]})
CALL (c, row) {
  MATCH (c)<-[:IN_CLUSTER]-(d:Document)
  WITH d ORDER BY d.arrival, d.id LIMIT 1
  SET d.former_ids = [id IN coalesce(d.former_ids, []) WHERE id <> row[1]] + row[1], d.holds_ids = true
}
