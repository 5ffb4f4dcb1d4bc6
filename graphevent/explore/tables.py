"""The result as frames, read from the graph in pieces."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import polars as pl

from graphevent.explore.highlights import POST_LISTS, Reply
from graphevent.explore.lookup import Row
from graphevent.graph import frames
from graphevent.graph.batches import BATCH_SIZE, batched
from graphevent.graph.connection import Store
from graphevent.tables import DETAILS, TIME

_TEXTS = pl.List(pl.String)

DOCUMENT_ROWS: dict[str, Any] = {
    **dict.fromkeys(("id", "cluster_id", "event_id", "event_name", "event_kind"), pl.String),
    "score": pl.Float64,
    **dict.fromkeys(("author", "title", "description"), pl.String),
    "tags": _TEXTS,
    **dict.fromkeys(("taken_at", "uploaded_at"), TIME),
    **dict.fromkeys(("latitude", "longitude"), pl.Float64),
    **dict.fromkeys(("url", "platform", "label"), pl.String),
    **DETAILS,
    **dict.fromkeys(("story_id", "development_id"), pl.String),
}
EVENT_ROWS: dict[str, Any] = {
    **dict.fromkeys(("id", "name", "kind"), pl.String),
    **dict.fromkeys(("start", "end"), TIME),
    **dict.fromkeys(("documents", "authors"), pl.Int64),
    "score": pl.Float64,
    "place": pl.String,
    **dict.fromkeys(("latitude", "longitude"), pl.Float64),
    **dict.fromkeys(("keywords", "representatives"), _TEXTS),
    **dict.fromkeys(("headline", "headline_document", "story_id"), pl.String),
}
COMMENT_ROWS: dict[str, Any] = {
    **dict.fromkeys(("id", "parent", "document_id", "event_id", "kind", "author"), pl.String),
    "created_at": TIME,
    **dict.fromkeys(("text", "title"), pl.String),
    "tags": _TEXTS,
    **dict.fromkeys(("latitude", "longitude"), pl.Float64),
    **dict.fromkeys(("url", "platform", "label"), pl.String),
    **DETAILS,
}
COMMENTER_ROWS: dict[str, Any] = {
    **dict.fromkeys(("commenter", "handle", "display_name", "document", "author"), pl.String),
    "comments": pl.Int64,
}
_PERSON = dict.fromkeys(("author", "handle", "display_name"), pl.String)
_EXAMPLE = {
    name: DOCUMENT_ROWS[name]
    for name in (
        *("id", *_PERSON, "title", "description", "tags", "taken_at", "uploaded_at"),
        *("latitude", "longitude", "url", "cluster_id", "score"),
    )
}
# The tables within one event's or one author's details.
_DETAILS: dict[str, dict[str, Any]] = {
    "timeline": {"start": TIME, "documents": pl.Int64},
    "top_authors": {"author": pl.String, "documents": pl.Int64} | _PERSON,
    "examples": _EXAMPLE,
    **dict.fromkeys(POST_LISTS, _EXAMPLE | dict.fromkeys(("replies", "reposts", "likes"), pl.Int64)),
    "best_replies": {"document": pl.String} | {name: COMMENT_ROWS[name] for name in Reply._fields},
    "links": {"link": pl.String, "documents": pl.Int64},
    "domains": {"domain": pl.String, "documents": pl.Int64},
    "events": {**EVENT_ROWS, "posted": pl.Int64},
    "companions": {"author": pl.String, "events": pl.Int64, "documents": pl.Int64, "event_ids": _TEXTS}
    | _PERSON,
}


def frame_of(rows: list[Row], columns: Sequence[str] = ()) -> pl.DataFrame:
    """A column that mixes types beyond what polars can unite holds Python objects. With no rows, the frame
    has `columns`."""
    if not rows:
        return pl.DataFrame(schema=list(columns))
    return pl.DataFrame([_column(name, [row[name] for row in rows]) for name in rows[0]])


def _column(name: str, values: list[Any]) -> pl.Series:
    try:
        return pl.DataFrame([{name: value} for value in values], infer_schema_length=None).to_series()
    except (TypeError, pl.exceptions.PolarsError):
        return pl.Series(name, values, pl.Object)


def with_frames(details: Row, *tables: str) -> Row:
    return details | {name: pl.DataFrame(details[name], schema=_DETAILS[name]) for name in tables}


def event_frame(rows: list[Row], **more_columns: Any) -> pl.DataFrame:
    return pl.DataFrame(rows, schema={**EVENT_ROWS, **more_columns})


def read_piece(store: Store, name: str, schema: Mapping[str, Any], **parameters: Any) -> pl.DataFrame:
    return frames.frame_of(frames.read_one(store, f"explore/commands/{name}", **parameters), schema)


def document_ids(store: Store, events: list[str] | None) -> Iterator[Sequence[str]]:
    """The ids of all documents, or of those in the `events`, sorted, in one or more batches."""
    if events is not None:
        ids = store.read("explore/commands/event_document_ids", events=events)[0]["ids"]
        yield from batched(sorted(ids)) if ids else [ids]
        return
    after = ""
    while True:
        yield (ids := store.read("explore/commands/document_ids", after=after, limit=BATCH_SIZE)[0]["ids"])
        if len(ids) < BATCH_SIZE:
            return
        after = ids[-1]


def all_documents(store: Store, events: list[str] | None) -> pl.DataFrame:
    return pl.concat(
        read_piece(store, "export_documents", DOCUMENT_ROWS, ids=ids, private=True)
        for ids in document_ids(store, events)
    )


def event_pieces(store: Store, events: list[str] | None) -> Iterator[pl.DataFrame]:
    after = ""
    while True:
        yield (
            piece := read_piece(
                store, "export_events", EVENT_ROWS, events=events, after=after, limit=BATCH_SIZE
            )
        )
        if len(piece) < BATCH_SIZE:
            return
        after = piece["id"][-1]
