// Let documents stop standing for former event ids. $rows: [document, ids]
UNWIND $rows AS row
MATCH (d:Document {id: row[0]})
WITH d, nullIf([id IN d.former_ids WHERE NOT id IN row[1]], []) AS ids
SET d.former_ids = ids, d.holds_ids = CASE WHEN ids IS NOT NULL THEN true END
