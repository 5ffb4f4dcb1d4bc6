"""Fetching and running a workspace's private Neo4j."""
