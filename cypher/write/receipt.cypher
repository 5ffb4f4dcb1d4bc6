// Leave the receipt $id, and say whether an earlier attempt at this transaction has committed it.
MERGE (receipt:GrapheventLock {id: $id})
ON MATCH SET receipt.seen = true
RETURN receipt.seen IS NOT NULL AS seen
