"""Every Cypher query, one a file."""
