// Fails if the transaction has been ended.
RETURN 1 AS alive
