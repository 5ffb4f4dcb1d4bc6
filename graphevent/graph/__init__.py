"""The only code that touches the Neo4j driver, and the private server."""
