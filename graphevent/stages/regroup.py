"""The one way in which Events change: merges, corrections and repairs all end here.

A change takes many transactions, so it is first written whole, as a journal, in one. Every later step is safe
to repeat, and a command that finds a journal applies it before it does anything else.
"""

import io
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from graphevent.core.context import as_times
from graphevent.core.profiles import unpack
from graphevent.graph import events
from graphevent.graph.batches import in_parallel, refuse_foreign_links, write_rows, write_until_done
from graphevent.graph.connection import Store
from graphevent.graph.events import PLACEMENT
from graphevent.graph.former_ids import FORMER_IDS, read_former_ids
from graphevent.graph.state import read_note, read_state, update_state
from graphevent.progress import SILENT, Progress
from graphevent.stages.membership import LEADS, heirs
from graphevent.stages.outcomes import Seconds
from graphevent.summaries.events import describe_events

_CLUSTERS_IN_A_PART = 8_000


def regroup(
    store: Store,
    command: str,
    before: pl.DataFrame,
    after: pl.DataFrame,
    *,
    late: list[str] | None = None,
    stale: list[str] | None = None,
    progress: Progress = SILENT,
    seconds: Seconds | None = None,
    **changes: Any,
) -> None:
    """Make the graph hold `after`, and describe its events anew. Both frames are MEMBERS of whole events.

    Clusters and events that only `before` has are deleted. The comments on the clusters `late` count as seen,
    and the clusters `stale` as up to date. `changes` to the state are made with the last write. Until then,
    readers are told that `command` is rewriting the events.
    """
    placements = after.select(*PLACEMENT)
    moved = placements.join(before.select(*PLACEMENT), on=list(PLACEMENT), how="anti", nulls_equal=True)
    state = read_state(store)
    journal: dict[str, Any] = {
        "clusters": after["id"].to_list(),
        "gone_events": sorted(set(before["event"].drop_nulls()) - set(after["event"])),
        "gone_clusters": sorted(set(before["id"]) - set(after["id"])),
        "late": late or [],
        "stale": stale or [],
        "metadata": {"rewriting": state.rewriting, **changes},
    }
    refuse_foreign_links(store, events.nodes_of(store, journal["gone_events"], journal["gone_clusters"]))
    packed = io.BytesIO()
    moved.write_parquet(packed, metadata={"journal": json.dumps(journal)})
    rewriting = state.rewriting or command
    revision = state.revision + 1
    notes: dict[str, str | bytes | None] = {"journal": packed.getvalue()}
    if lost := heirs(before, after):
        notes[FORMER_IDS] = _passed_on(read_former_ids(store), lost, set(before["inherited"]))
    update_state(store, notes, rewriting=rewriting, revision=revision)
    _apply(store, journal, moved, after, progress, seconds or Seconds())


def _passed_on(former: dict[str, str], lost: dict[str, str | None], borne: set[str]) -> str | None:
    """The note of former ids after a change. An id whose whole event has gone is dropped."""
    passed = lost | {name: lost.get(heir, heir) for name, heir in former.items() if name not in borne}
    kept = {name: cluster for name, cluster in passed.items() if cluster and name.startswith("e")}
    return json.dumps(kept, sort_keys=True) if kept else None


def finish_regroup(store: Store, progress: Progress = SILENT) -> None:
    """Apply the journal that an interrupted command left, if any."""
    if not (read_state(store).rewriting and (note := read_note(store, "journal"))):
        return
    packed = bytes(note)
    journal = json.loads(pl.read_parquet_metadata(io.BytesIO(packed))["journal"])
    moved = pl.read_parquet(packed)
    after = events.read_members(store, journal["clusters"]).update(moved, on="id", include_nulls=True)
    _apply(store, journal, moved, after.sort("position"), progress, Seconds())


def _apply(
    store: Store,
    journal: dict[str, Any],
    moved: pl.DataFrame,
    after: pl.DataFrame,
    progress: Progress,
    seconds: Seconds,
) -> None:
    store = store.for_threads()
    with progress.step("Writing events", after["event"].n_unique() + moved.height, "rows") as advance:

        def write(members: pl.DataFrame) -> None:
            described = _describe(store, members, seconds)
            with seconds.spent("storing"):
                events.write_events(store, described, advance)
                events.write_placements(store, moved.join(members, on="id", how="semi"), advance)

        # Two at a time, so that one part is described while the other is stored.
        in_parallel(write, _in_parts(after), threads=2)
        with seconds.spent("storing"):
            events.delete_by_id(store, journal["gone_events"], journal["gone_clusters"])
            write_rows(store, "write/clear_stale", journal["stale"])
            if journal["late"]:
                write_until_done(store, "write/clear_late", clusters=journal["late"])
            update_state(store, {"journal": None}, **journal["metadata"])


def _in_parts(members: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Whole events, some thousands of clusters at a time: describing them takes much memory."""
    part = (members["event"].rank("min") - 1) // _CLUSTERS_IN_A_PART
    return (members.filter(part == number) for number in part.unique().sort())


def _describe(store: Store, members: pl.DataFrame, seconds: Seconds) -> pl.DataFrame:
    profiles = unpack(members["profile"].to_list())
    # A part that someone joined by hand is no wrong clock, however far off it lies.
    heads_a_part = pl.col("joined").is_not_null() & (LEADS | pl.col("corrected").fill_null(False))
    early, _, late = map(as_times, profiles.facts["moment"].T)
    groups = (
        members.with_columns(
            authors=profiles.facts["authors"].astype(np.int64),
            start=pl.when(heads_a_part).then(early),
            end=pl.when(heads_a_part).then(late),
        )
        .group_by("event")
        .agg(
            "id",
            pl.first("authors"),
            pl.col("given_name").drop_nulls().first(),
            pl.min("start"),
            pl.max("end"),
        )
        .sort("event")
    )
    with seconds.spent("reading"):
        authors = groups["authors"].to_numpy(writable=True)
        several = groups["id"].list.len() > 1
        authors[several.to_numpy()] = events.count_authors(store, groups["id"].filter(several).to_list())
    with seconds.spent("computing"):
        event_of = members["event"].rank("dense").to_numpy().astype(np.int64) - 1
        described = describe_events(event_of, members["digest"].to_list(), profiles, authors)
    return described.with_columns(
        id=groups["event"],
        name=pl.coalesce(groups["given_name"], "name"),
        start=pl.min_horizontal("start", groups["start"]),
        end=pl.max_horizontal("end", groups["end"]),
    )
