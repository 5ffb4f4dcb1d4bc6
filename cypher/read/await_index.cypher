// Wait until the index $name has been built.
CALL db.awaitIndex($name, 86400)
