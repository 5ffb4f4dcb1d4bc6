"""Small collections for the tests of the store, and loads that bypass the readers."""

import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import polars as pl

from graphevent import Workspace
from graphevent.graph.connection import Store
from graphevent.progress import SILENT
from graphevent.readers import ReadOptions, Staged
from graphevent.stages.load import load
from graphevent.stages.load_summary import LoadSummary
from graphevent.tables import COMMENTS, DOCUMENTS, NOTICES

NOON = datetime(2024, 5, 1, 12, tzinfo=UTC)


def post(id: str, parent: str | None = None, **fields) -> dict:
    return {
        "id": id,
        "author": f"by-{id}",
        "uploaded_at": NOON,
        "description": id,
        "parent": parent,
        **fields,
    }


def comment(id: str, parent: str, **fields) -> dict:
    return {"id": id, "parent": parent, "author": f"by-{id}", "kind": "reply", "created_at": NOON, **fields}


def notice(id: str, what: str = "deleted", platform: str = "bluesky") -> dict:
    return {"id": id, "notice": what, "platform": platform}


def load_rows(workspace: Workspace, *rows: dict, prefix: str = "") -> LoadSummary:
    """Load rows made by `post`, `comment` and `notice` exactly as given."""
    with tempfile.TemporaryDirectory() as name:
        folder, staged = Path(name), Staged([], [], [], None)
        if notices := [(row["id"], row["platform"], row["notice"]) for row in rows if "notice" in row]:
            staged.notices.append(folder / "notices.parquet")
            pl.DataFrame(notices, NOTICES, orient="row").write_parquet(staged.notices[0])
        rows = [row for row in rows if "notice" not in row]
        for pieces, schema, is_comment in (
            (staged.documents, DOCUMENTS, False),
            (staged.comments, COMMENTS, True),
        ):
            if chosen := [row for row in rows if ("kind" in row) == is_comment]:
                pieces.append(folder / f"{is_comment}.parquet")
                pl.DataFrame(chosen, schema=schema).write_parquet(pieces[0])
        summary = LoadSummary()
        with workspace._session.writing("load", create=True) as store:
            load(store, staged, folder, ReadOptions(prefix=prefix), summary, SILENT)
    assert (
        summary.documents + summary.comments + summary.updated + summary.unchanged + summary.deleted
        == len(rows)
    )
    return summary


def documents_table(size: int, first: int = 0) -> pl.DataFrame:
    numbers = range(first, first + size)
    return pl.DataFrame(
        {
            "id": [f"d{number}" for number in numbers],
            "author": [f"a{number % 50}" for number in numbers],
            "title": [f"Title {number}" for number in numbers],
            "uploaded_at": [NOON + timedelta(minutes=number) for number in numbers],
        }
    )


def comments_table(size: int, documents: int) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "id": [f"c{number}" for number in range(size)],
            "document": [f"d{number * 7 % documents}" for number in range(size)],
            "author": [f"a{number % 70}" for number in range(size)],
        }
    )


def ids(store: Store, label: str) -> set[str]:
    return {row["id"] for row in store.run_text(f"MATCH (n:{label}) RETURN n.id AS id")}


def placements(store: Store) -> dict[str, str | None]:
    """The document that each comment is on."""
    rows = store.run_text(
        "MATCH (c:Comment) OPTIONAL MATCH (c)-[:ON]->(d) RETURN c.id AS id, d.id AS document"
    )
    assert len(rows) == len(ids(store, "Comment")), "a comment is on two documents"
    return {row["id"]: row["document"] for row in rows}


def cluster_each_document(store: Store) -> None:
    store.run_text(
        "MATCH (d:Unclustered) REMOVE d:Unclustered "
        "CREATE (d)-[:IN_CLUSTER]->(:Cluster {id: d.id, documents: 1, position: 0, profile: ''})",
        write=True,
    )
