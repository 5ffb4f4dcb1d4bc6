// The receipt $id, if it is still there.
MATCH (receipt:GrapheventLock {id: $id})
RETURN receipt.id AS id
