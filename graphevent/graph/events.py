"""Clusters as members of events, and the events themselves."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from graphevent.graph.batches import Halving, delete_nodes, in_parallel
from graphevent.graph.connection import Row, Store
from graphevent.graph.corrections import CORRECTED, Record, as_note, corrected_clusters, read_record, renames
from graphevent.graph.frames import read_frame, read_one
from graphevent.graph.state import update_state
from graphevent.progress import Advance

# The properties of PART_OF. `corrected` marks a cluster that is there by a correction, not by a prediction.
EVIDENCE: dict[str, Any] = {
    "probability": pl.Float64,
    "round": pl.Int64,
    "partner": pl.String,
    "comments": pl.Int64,
    "mutual": pl.Int64,
    "similarity": pl.Float64,
    "corrected": pl.Boolean,
}
# All that a merge can change about a cluster.
PLACEMENT: dict[str, Any] = {"id": pl.String, "event": pl.String, **EVIDENCE}
_STORED = PLACEMENT | {
    "position": pl.Int64,
    "moment": pl.Int64,
    "documents": pl.Int64,
    "profile": pl.Binary,
    "digest": pl.Binary,
}
MEMBERS = _STORED | CORRECTED
_KNOWN = {"name": pl.String, "founded": pl.Int64, "documents": pl.Int64, "reopened": pl.Boolean}
_WRITERS = 2
_ROWS_IN_A_WRITE = 4_000
_TIME_AND_PLACE = ("id", "start", "end", "latitude", "longitude")


def read_members(store: Store, clusters: Sequence[str], record: Record | None = None) -> pl.DataFrame:
    """MEMBERS, in order of first appearance, under the stored record of corrections or the one given."""
    stored = read_frame(store, "read/members", _STORED, "clusters", clusters)
    return stored.join(corrected_clusters(store, record).drop("position"), on="id", how="left").sort(
        "position"
    )


def known_events(store: Store, ids: pl.Series) -> pl.DataFrame:
    """`founded` is the revision in which the event got its id."""
    return read_frame(store, "read/known_events", _KNOWN, "ids", ids.to_list())


def in_whole_events(store: Store, clusters: Sequence[str]) -> set[str]:
    """These clusters, and all others of their events."""
    return {*clusters, *read_one(store, "read/fellow_ids", clusters=clusters)}


def taken_hashes(store: Store, hashes: list[str]) -> list[str]:
    return read_one(store, "read/taken_hashes", hashes=hashes)


def count_authors(store: Store, groups: Sequence[Sequence[str]]) -> list[int]:
    counts: list[int] = []
    Halving(lambda batch: counts.extend(read_one(store, "read/author_counts", groups=batch)))(groups)
    return counts


def write_events(store: Store, events: pl.DataFrame, revision: int, advance: Advance | None = None) -> None:
    """Every column but the place's two becomes a property."""
    rows = events.with_columns(pl.col("start", "end").dt.epoch("ms")).select(
        *_TIME_AND_PLACE, others=pl.struct(pl.exclude(_TIME_AND_PLACE))
    )
    _write(store, "write/events", rows, advance, revision=revision)


def write_placements(store: Store, members: pl.DataFrame, advance: Advance | None = None) -> None:
    # Sorted by event, two batches seldom lock the same one.
    _write(store, "write/placements", members.select(*PLACEMENT).sort("event"), advance)


def _write(store: Store, name: str, rows: pl.DataFrame, advance: Advance | None, **parameters: Any) -> None:
    send = Halving(lambda batch: store.write(name, rows=batch.rows(), **parameters))
    in_parallel(lambda batch: send(batch, advance), rows.iter_slices(_ROWS_IN_A_WRITE), _WRITERS)


def hand_over(store: Store, leaving: Sequence[tuple[str, str | None]]) -> list[Row]:
    """Let events keep their former ids and given names when these documents are deleted or become comments.

    Each comes with the root that it becomes a comment on, if it does. Returns the events that this empties.
    """
    if not leaving:
        return []
    return store.write(
        "write/hand_over", rows=leaving, leaving=[id for id, _ in leaving], names=renames(read_record(store))
    )


def drop_ids_of_gone_events(store: Store) -> None:
    """The record of corrections must not keep an id that stands for no event any more."""
    record = read_record(store)
    if ids := {id for correction in record.values() for id in correction.events or []}:
        left = {name for name, *_ in read_one(store, "read/former_ids")}
        left.update(known_events(store, pl.Series(sorted(ids)))["name"])
        for number, correction in record.items():
            if correction.events:
                record[number] = correction._replace(events=[id for id in correction.events if id in left])
        update_state(store, as_note(record))


def nodes_of(store: Store, events: Sequence[str], clusters: Sequence[str]) -> list[str]:
    return read_one(store, "read/nodes_by_id", events=events, clusters=clusters) if events or clusters else []


def delete_by_id(store: Store, events: Sequence[str], clusters: Sequence[str]) -> None:
    delete_nodes(store, nodes_of(store, events, clusters))
