"""The record of corrections. Each has a number, and each document lists the numbers that apply to it.

So a correction outlasts any change of clusters. Of two that disagree about a document, the later holds.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import polars as pl

from graphevent.graph.connection import Store
from graphevent.graph.frames import frame_of, read_one
from graphevent.graph.state import read_note


class Correction(NamedTuple):
    # The documents of a "join" or a "move" stay in one event; those of a "detach" are one, with no others.
    # A "stay" follows a move, and holds what it left behind. No merge unites what two corrections hold.
    kind: Literal[
        "join", "move", "detach", "stay", "rename", "mute_word", "mute_author", "mute_event", "undone"
    ]
    # What is muted, or the name of a "rename", for which None brings back the computed one.
    name: str | None = None
    # How many documents `move` was given. It holds their whole new event, which may have many more.
    moved: int | None = None
    # The ids of the events that it took documents from, for `undo`. Earlier releases did not record them.
    events: Sequence[str] | None = None


Record = dict[int, Correction]

# What the corrections come to for one cluster.
CORRECTED = {
    "joined": pl.Int64,  # the latest that places its documents, on which they all agree
    "detached": pl.Boolean,
    "named": pl.Int64,  # the latest rename of any of them
    "given_name": pl.String,
    "named_documents": pl.Int64,
}
_DOCUMENTS = {
    "id": pl.String,
    "position": pl.Int64,
    "corrections": pl.List(pl.Int64),
    "documents": pl.Int64,
    "nodes": pl.List(pl.String),
}


def read_record(store: Store) -> Record:
    entries = json.loads(read_note(store, "corrections") or "{}")
    return {int(number): Correction(*entry) for number, entry in entries.items()}


def as_note(record: Record) -> dict[str, str | None]:
    return {"corrections": json.dumps(record, sort_keys=True) if record else None}


def renames(record: Mapping[int, Correction]) -> list[int]:
    return sorted(number for number, correction in record.items() if correction.kind == "rename")


def mutes(record: Record) -> Record:
    """These are on no document."""
    return {number: correction for number, correction in record.items() if correction.kind.startswith("mute")}


def corrected_documents(store: Store, record: Record, *, nodes: bool = False) -> pl.DataFrame:
    """Groups of `documents` with the same `corrections` and cluster `id`, and their `joined` and `named`."""
    rows = frame_of(read_one(store, "read/corrected_documents", nodes=nodes) if record else [], _DOCUMENTS)
    numbers, naming = pl.col("corrections").list, renames(record)
    placing = [number for number, correction in record.items() if correction.kind not in ("rename", "undone")]
    return rows.with_columns(
        joined=numbers.filter(pl.element().is_in(placing)).list.max(),
        named=numbers.filter(pl.element().is_in(naming)).list.max(),
    )


def corrected_clusters(store: Store, record: Record | None = None) -> pl.DataFrame:
    """`id`, `position` and CORRECTED, for the clusters that any correction applies to."""
    record = record or read_record(store)
    detaches = [number for number, correction in record.items() if correction.kind == "detach"]
    names = {number: record[number].name for number in renames(record)}
    return (
        corrected_documents(store, record)
        .drop_nulls("id")
        .group_by("id", "position")
        .agg(
            pl.max("joined", "named"),
            named_documents=pl.col("documents").filter(pl.col("named") == pl.max("named")).sum(),
        )
        .with_columns(
            detached=pl.when(pl.col("joined").is_in(detaches)).then(True),
            given_name=pl.col("named").replace_strict(names, default=None, return_dtype=pl.String),
        )
        .select("id", "position", *CORRECTED)
    )
