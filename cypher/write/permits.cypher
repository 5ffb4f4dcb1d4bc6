// Leave the receipts $rows, each of which lets one task write.
UNWIND $rows AS id
CREATE (:GrapheventLock {id: id})
