// Every index, those behind constraints included.
SHOW INDEXES YIELD name, state
