// Wait until no index is being built, for up to a day.
CALL db.awaitIndexes(86400)
