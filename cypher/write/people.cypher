// Create or update authors. Each parameter is one column of the batch.
UNWIND range(0, size($id) - 1) AS i
MERGE (a:Author {id: $id[i]})
SET a += {
  account: nullIf($account[i], $id[i]), platform: $platform[i], handle: $handle[i], display_name: $display_name[i]
}
