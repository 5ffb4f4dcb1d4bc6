// Delete all receipts, and leave those in $keep.
CALL () {
  MATCH (receipt:GrapheventLock)
  WHERE NOT receipt.id IN $keep
  DELETE receipt
}
FOREACH (id IN $keep | MERGE (:GrapheventLock {id: id}))
