"""The two networks that a graph export can hold, as tables of nodes and of edges."""

from typing import NamedTuple

import polars as pl

from graphevent.explore.table_files import flattened

_LABEL_LENGTH = 60


class Network(NamedTuple):
    nodes: list[pl.LazyFrame]  # key, label, type, id, then attributes
    edges: list[pl.LazyFrame]  # source, target, type, weight


def document_network(documents: pl.LazyFrame, events: pl.LazyFrame, comments: pl.LazyFrame) -> Network:
    """The stored graph, with the comments of one author on one document as a weighted edge."""
    clusters = _counted(documents, "cluster_id").rename({"cluster_id": "id", "len": "documents"})
    memberships = documents.select("cluster_id", "event_id").unique().sort("cluster_id")
    caption = pl.coalesce("title", "description", "id").str.slice(0, _LABEL_LENGTH)
    details = documents.drop("event_name", "event_kind", "author", "handle", "display_name", "label")
    return Network(
        [
            _nodes(events, "Event", pl.col("name")),
            _nodes(clusters, "Cluster"),
            _authors(documents, comments),
            _nodes(details, "Document", caption),
        ],
        [
            _edges(documents, "POSTED", ("Author", "author"), ("Document", "id")),
            _edges(documents, "IN_CLUSTER", ("Document", "id"), ("Cluster", "cluster_id")),
            _edges(memberships, "PART_OF", ("Cluster", "cluster_id"), ("Event", "event_id")),
            # Gephi would merge a comment on one's own document into its POSTED edge.
            _edges(
                comments.filter(pl.col("commenter").ne_missing(pl.col("author"))).sort(
                    "document", "commenter"
                ),
                "COMMENTED_ON",
                ("Author", "commenter"),
                ("Document", "document"),
                pl.col("comments"),
            ),
        ],
    )


def event_network(documents: pl.LazyFrame, events: pl.LazyFrame, comments: pl.LazyFrame) -> Network:
    """Events and authors: who posted in which, and who commented on whom."""
    on_others = comments.filter(pl.col("commenter") != pl.col("author"))
    talk = on_others.group_by("commenter", "author").agg(pl.col("comments").sum()).sort("commenter", "author")
    attendance = _counted(documents, "author", "event_id")
    return Network(
        [
            _nodes(events, "Event", pl.col("name")),
            _authors(documents, on_others),
        ],
        [
            _edges(attendance, "POSTED_IN", ("Author", "author"), ("Event", "event_id"), pl.col("len")),
            _edges(talk, "COMMENTED_ON", ("Author", "commenter"), ("Author", "author"), pl.col("comments")),
        ],
    )


def _counted(table: pl.LazyFrame, *keys: str) -> pl.LazyFrame:
    return table.drop_nulls(keys).group_by(keys).agg(pl.len().cast(pl.Int64)).sort(keys)


def _authors(documents: pl.LazyFrame, comments: pl.LazyFrame) -> pl.LazyFrame:
    names = pl.col("handle", "display_name")
    both = [
        documents.select(names, id="author", documents=1),
        comments.select(names, id="commenter", documents=0),
    ]
    people = (
        pl.concat(both)
        .drop_nulls("id")
        .group_by("id")
        .agg(names.first(), pl.col("documents").cast(pl.Int64).sum())
    )
    return _nodes(people.sort("id"), "Author", pl.coalesce(names, "id"))


def _key(kind: str, column: str) -> pl.Expr:
    """An author and a document may share an id, so a node's key includes its type."""
    return f"{kind.lower()}:" + pl.col(column)


def _nodes(table: pl.LazyFrame, kind: str, label: pl.Expr | None = None) -> pl.LazyFrame:
    caption = pl.col("id") if label is None else label
    return flattened(table).select(
        _key(kind, "id").alias("key"),
        caption.alias("label"),
        pl.lit(kind).alias("type"),
        # Gephi keeps the names id, start and end for itself.
        pl.all().name.map(
            lambda name: {"id": "graph_id", "start": "start_at", "end": "end_at"}.get(name, name)
        ),
    )


def _edges(
    table: pl.LazyFrame,
    kind: str,
    source: tuple[str, str],
    target: tuple[str, str],
    weight: pl.Expr | None = None,
) -> pl.LazyFrame:
    return table.select(
        source=_key(*source),
        target=_key(*target),
        type=pl.lit(kind),
        weight=(pl.lit(1) if weight is None else weight).cast(pl.Float64),
    ).drop_nulls()
