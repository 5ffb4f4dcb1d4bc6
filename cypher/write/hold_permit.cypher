// Lock the receipt $id until this transaction ends, so that the next writer, who clears it, must wait.
MATCH (receipt:GrapheventLock {id: $id})
SET receipt.held = true
RETURN count(receipt) AS held
