"""Small collections whose events any model finds, and a model that merges on comments alone."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import polars as pl

from graphevent.core.model import read_model_file
from graphevent.graph.connection import Store
from tests.graphs import graph_lines

START = datetime(2020, 3, 1, 12, tzinfo=UTC)
TOPICS = {
    "kite": ("kite festival beach", 50.7, -1.9),
    "jazz": ("jazz quartet cellar", 45.7, 4.8),
    "race": ("marathon runners bridge", 40.7, -74.0),
    "snow": ("snowstorm sledging park", 59.3, 18.0),
}


def album(topic: str, author: str, day: float, size: int = 4, words: str = "") -> pl.DataFrame:
    """One person's photos of one topic, a minute apart. Their ids are AUTHOR-TOPIC-NUMBER."""
    title, latitude, longitude = TOPICS[topic]
    times = [START + timedelta(days=day, minutes=number) for number in range(size)]
    return pl.DataFrame({"id": [f"{author}-{topic}-{number}" for number in range(size)]}).with_columns(
        author=pl.lit(author),
        title=pl.lit(f"{title} {words}".strip()),
        taken_at=pl.Series(times),
        uploaded_at=pl.Series(times) + timedelta(hours=1),
        latitude=pl.lit(latitude),
        longitude=pl.lit(longitude),
        event=pl.lit(topic),
    )


def four_albums() -> pl.DataFrame:
    """Four unlike albums, by ana, bo, cy and di, two days apart."""
    people = ("ana", "bo", "cy", "di")
    return pl.concat(album(topic, people[place], 2 * place) for place, topic in enumerate(TOPICS))


def comments(*pairs: tuple[str, str]) -> pl.DataFrame:
    """Each pair is an author and the document that they comment on."""
    rows = [(f"{author}>{document}", author, document) for author, document in pairs]
    return pl.DataFrame(rows, ["id", "author", "document"], orient="row")


def comment_model(path: Path) -> Path:
    """The shipped similarity, with a merger that agrees exactly when a comment links two groups."""
    content = read_model_file()
    content["merger"] = {
        "features": ["total_comments"],
        "layers": [[[40, -10]]],
        "fill": [0],
        "threshold": 0.5,
    }
    path.write_text(json.dumps(content))
    return path


def homes(store: Store) -> dict[str, tuple[str, str]]:
    """Each document's cluster and event."""
    rows = store.run_text(
        "MATCH (d:Document)-[:IN_CLUSTER]->(c)-[:PART_OF]->(e) "
        "RETURN d.id AS id, c.id AS cluster, e.id AS event"
    )
    return {row["id"]: (row["cluster"], row["event"]) for row in rows}


def events_by_author(store: Store) -> dict[str, str]:
    """For collections in which each person is in one event."""
    return {name.partition("-")[0]: event for name, (_, event) in homes(store).items()}


def event_node(store: Store, event: str) -> dict:
    return store.run_text("MATCH (e:Event {id: $id}) RETURN properties(e) AS e", {"id": event})[0]["e"]


def contents(store: Store) -> list[str]:
    """The graph without the receipts that a refused command leaves."""
    return [line for line in graph_lines(store) if not line.startswith("GrapheventLock")]


def assert_sound(store: Store) -> None:
    """Each document is in one cluster, each cluster in one event, and all counts and evidence agree."""
    faults = {
        "document": "MATCH (n:Document) WHERE n:Unclustered OR COUNT { (n)-[:IN_CLUSTER]->() } <> 1",
        "cluster": "MATCH (n:Cluster) WHERE n:Stale OR COUNT { (n)-[:PART_OF]->() } <> 1 "
        "OR n.documents <> COUNT { (n)<-[:IN_CLUSTER]-() } OR n.documents = 0",
        "event": "MATCH (n:Event) WHERE n.documents <> COUNT { (n)<-[:PART_OF]-()<-[:IN_CLUSTER]-() } "
        "OR n.authors <> COUNT { MATCH (n)<--()<-[:IN_CLUSTER]-()<-[:POSTED]-(a) RETURN DISTINCT a } "
        "OR COUNT { (n)<-[p:PART_OF]-() WHERE p.partner IS NULL } <> 1",
        "partner": "MATCH (n)-[p:PART_OF]->(e) WHERE p.partner IS NOT NULL "
        "AND NOT EXISTS { (:Cluster {id: p.partner})-[:PART_OF]->(e) }",
        "development": "MATCH (n:GrapheventDevelopment) WHERE COUNT { (n)-[:DEVELOPS]->(:Event) } <> 1 "
        "OR coalesce(n.documents, -1) <> COUNT { (n)<-[:IN_DEVELOPMENT]-() } "
        "OR n.documents <> COUNT { (n)<--()-[:IN_CLUSTER]->()-->(:Event)<-[:DEVELOPS]-(n) }",
        "developed document": "MATCH (n:Document) WHERE COUNT { (n)-[:IN_DEVELOPMENT]->() } > 1",
        "story": "MATCH (n:GrapheventStory) WHERE n.events < 2 OR n.events <> COUNT { (n)<-[:IN_STORY]-() } "
        "OR n.documents <> COUNT { (n)<-[:IN_STORY]-({story_id: n.id})<-[:PART_OF]-()<-[:IN_CLUSTER]-() }",
        "mark": "MATCH (n:GrapheventChanged)",
        "late comment": "MATCH (n:Late)",
    }
    for kind, match in faults.items():
        assert store.run_text(f"{match} RETURN n.id AS id") == [], kind
