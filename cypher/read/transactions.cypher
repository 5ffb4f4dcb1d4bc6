// The server's open transactions, this one included.
SHOW TRANSACTIONS YIELD transactionId, database, status, metaData
RETURN transactionId AS id, database, status, coalesce(metaData, {}) AS metadata
