"""The one way in which Events change: merges, corrections and repairs all end here.

A change takes many transactions, so it is first written whole, as a journal, in one. Every later step is safe
to repeat, and a command that finds a journal applies it before it does anything else.
"""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from graphevent.core.context import as_times
from graphevent.core.profiles import unpack
from graphevent.graph import events
from graphevent.graph.batches import in_parallel, refuse_foreign_links, write_rows, write_until_done
from graphevent.graph.connection import Store
from graphevent.graph.corrections import Record, as_note, mutes, read_record, renames
from graphevent.graph.events import PLACEMENT
from graphevent.graph.mutes import mute_changes
from graphevent.graph.state import read_note, read_state, update_state
from graphevent.progress import SILENT, Progress
from graphevent.stages.event_ids import Naming, name_events
from graphevent.stages.levels import mark_clusters, update_levels
from graphevent.stages.membership import LEADS, with_fitting_evidence, with_undivided_names
from graphevent.stages.outcomes import Seconds
from graphevent.summaries.events import describe_events, in_parts


@dataclass(frozen=True)
class Journal:
    """Beside the placements that change."""

    clusters: list[str]
    gone_events: list[str]
    gone_clusters: list[str]
    # Clusters whose comments count as seen afterwards, and those that count as up to date.
    late: list[str]
    stale: list[str]
    # Changes to the state, made with the last write.
    state: dict[str, Any]
    # The rows for each of the queries that write on documents, in order.
    marks: dict[str, list[Any]] = field(default_factory=dict)
    reopened: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Regrouped:
    members: pl.DataFrame
    naming: Naming
    # The events that have terms, as written: those that can have developments or a story.
    described: pl.DataFrame


def regroup(
    store: Store,
    command: str,
    before: pl.DataFrame,
    after: pl.DataFrame,
    *,
    record: Record | None = None,
    restored: Sequence[str] = (),
    late: list[str] | None = None,
    stale: list[str] | None = None,
    progress: Progress = SILENT,
    seconds: Seconds | None = None,
    **changes: Any,
) -> Regrouped:
    """Make each group of equal `event` in `after` an event, and describe it anew.

    Both frames are MEMBERS of whole events, in order of position. Clusters that only `before` has go.
    `record` has any new corrections, and `restored` any former ids that are to be taken back. Until the last
    write, readers are told that `command` is at work.
    """
    if "leaving" not in after.columns:
        after = after.with_columns(leaving=False)
    naming = name_events(store, before, after, restored)
    ids = pl.col("event").replace_strict(
        naming.events["group"], naming.events["name"], return_dtype=pl.String
    )
    after = with_fitting_evidence(with_undivided_names(after.with_columns(ids)))
    moved = after.select(*PLACEMENT).join(before, on=list(PLACEMENT), how="anti", nulls_equal=True)
    state, record = read_state(store), record or read_record(store)
    journal = Journal(
        clusters=after["id"].to_list(),
        gone_events=sorted({*before["event"].drop_nulls(), *naming.absorbed} - set(after["event"])),
        gone_clusters=sorted(set(before["id"]) - set(after["id"])),
        late=late or [],
        stale=stale or [],
        state={"rewriting": state.rewriting, **changes},
        marks={
            "write/corrections": _changed_corrections(before, after, renames(record)),
            "write/release_ids": naming.released,
            "write/hold_ids": naming.held,
        },
        reopened=naming.events.filter("reopened")["name"].to_list(),
    )
    refuse_foreign_links(store, events.nodes_of(store, journal.gone_events, journal.gone_clusters))
    packed = io.BytesIO()
    moved.write_parquet(packed, metadata={"journal": json.dumps(vars(journal))})
    notes = {"journal": packed.getvalue(), **as_note(record)}
    update_state(store, notes, rewriting=state.rewriting or command, revision=state.revision + 1)
    _mark_documents(store, journal)
    return Regrouped(after, naming, _apply(store, journal, moved, after, progress, seconds or Seconds()))


def _changed_corrections(before: pl.DataFrame, after: pl.DataFrame, names: list[int]) -> list[Any]:
    numbers = ("id", "joined", "named")
    changed = after.select(numbers).join(
        before, on=numbers, how="anti", nulls_equal=True, maintain_order="left"
    )
    return [
        [id, [number for number in (joined, named) if number], [] if named else names]
        for id, joined, named in changed.iter_rows()
    ]


def finish_regroup(store: Store, progress: Progress = SILENT) -> None:
    """Apply the journal that an interrupted command left, if any."""
    if not (read_state(store).rewriting and (note := read_note(store, "journal"))):
        return
    journal = Journal(**json.loads(pl.read_parquet_metadata(io.BytesIO(bytes(note)))["journal"]))
    moved = pl.read_parquet(bytes(note))
    _mark_documents(store, journal)
    after = events.read_members(store, journal.clusters).update(moved, on="id", include_nulls=True)
    _apply(store, journal, moved, after.sort("position"), progress, Seconds())


def _mark_documents(store: Store, journal: Journal) -> None:
    for query, rows in journal.marks.items():
        write_rows(store, query, rows)


def _apply(
    store: Store,
    journal: Journal,
    moved: pl.DataFrame,
    after: pl.DataFrame,
    progress: Progress,
    seconds: Seconds,
) -> pl.DataFrame:
    written: list[pl.DataFrame] = []
    store, revision = store.for_threads(), read_state(store).revision
    with progress.step("Writing events", after["event"].n_unique() + moved.height, "rows") as advance:

        def write(members: pl.DataFrame) -> None:
            described = _describe(store, members, seconds)
            written.append(described.drop_nulls("terms"))
            with seconds.spent("storing"):
                events.write_events(store, described, revision, advance)
                events.write_placements(store, moved.join(members, on="id", how="semi"), advance)

        # Two at a time, so that one part is described while the other is stored.
        in_parallel(write, in_parts(after), threads=2)
        with seconds.spent("storing"):
            events.delete_by_id(store, journal.gone_events, journal.gone_clusters)
            write_rows(store, "write/close_events", journal.reopened)
            if mutes(record := read_record(store)):
                write_rows(
                    store, "write/mutes", mute_changes(store, record, after["event"].unique().to_list())
                )
            write_rows(store, "write/clear_stale", journal.stale)
            if journal.late:
                write_until_done(store, "write/clear_late", clusters=journal.late)
            mark_clusters(store, after, [*moved["id"], *journal.stale])
    # A merge does this once, after its last batch, and a watch before it lets others in.
    if "merged_through" not in journal.state and not read_state(store).levels_due:
        update_levels(store, progress)
    update_state(store, {"journal": None}, **journal.state)
    return pl.concat(written) if written else pl.DataFrame()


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
