"""The floor for a whole run: the graph that it made, written again by nothing but batched Bolt calls."""

import time

import polars as pl
from neo4j import Driver, GraphDatabase

from graphevent.graph.address import Address

_BATCH = 10_000
_LABELS = ("Author", "Document", "Comment", "Cluster", "Event")
_AUTHORS = "CREATE (:Author {id: row[0]})"
_DOCUMENTS = """MATCH (a:Author {id: row[1]})
CREATE (a)-[:POSTED]->(:Document {id: row[0], title: row[2], description: row[3], tags: row[4],
  taken_at: datetime({epochMillis: row[5]}), uploaded_at: datetime({epochMillis: row[6]}),
  location: point({latitude: row[7], longitude: row[8]}), label: row[9]})"""
_COMMENTS = """MATCH (d:Document {id: row[1]}), (a:Author {id: row[2]})
CREATE (a)-[:WROTE]->(:Comment {id: row[0], kind: 'reply', parent: row[1],
  created_at: datetime({epochMillis: row[3]}), text: row[4]})-[:ON]->(d)"""
_EVENTS = "CREATE (:Event {id: row[0]})"
_CLUSTERS = "MATCH (e:Event {id: row[1]}) CREATE (:Cluster {id: row[0]})-[:PART_OF]->(e)"
_MEMBERS = "MATCH (d:Document {id: row[0]}), (c:Cluster {id: row[1]}) CREATE (d)-[:IN_CLUSTER]->(c)"


def bare_write(
    address: Address, documents: pl.DataFrame, comments: pl.DataFrame, found: pl.DataFrame
) -> float:
    """Seconds, on an empty database. `found` has each document's id, cluster_id and event_id."""
    documents, comments = (
        table.with_columns(pl.col(pl.Datetime).dt.epoch("ms")) for table in (documents, comments)
    )
    fields = "id author title description tags taken_at uploaded_at latitude longitude event"
    steps = {
        _AUTHORS: pl.concat([documents.select("author"), comments.select("author")]).unique(),
        _DOCUMENTS: documents.select(fields.split()),
        _COMMENTS: comments.select("id", "document", "author", "created_at", "text"),
        _EVENTS: found.select("event_id").unique(),
        _CLUSTERS: found.select("cluster_id", "event_id").unique(),
        _MEMBERS: found.select("id", "cluster_id"),
    }
    with GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as driver:
        for label in _LABELS:
            driver.execute_query(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.id IS UNIQUE")
        began = time.perf_counter()
        for query, table in steps.items():
            _write(driver, query, table)
        return time.perf_counter() - began


def _write(driver: Driver, query: str, table: pl.DataFrame) -> None:
    for batch in table.iter_slices(_BATCH):
        driver.execute_query(f"UNWIND $rows AS row {query}", rows=batch.rows())
