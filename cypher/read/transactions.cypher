// The open transactions on this database, this one included.
SHOW TRANSACTIONS YIELD transactionId, database, status, metaData, currentQuery
RETURN transactionId AS id, database, status, metaData AS metadata, currentQuery AS query
