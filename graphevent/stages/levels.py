"""Keeping stories and developments up to date with the events.

Writing an event marks it as changed. `update_levels` follows, while readers are still told to wait, and
removes the marks with the stories' one write.
"""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from graphevent.graph.batches import write_rows, write_until_done
from graphevent.graph.connection import Store, Transaction
from graphevent.graph.frames import frame_of, read_one
from graphevent.progress import SILENT, Progress
from graphevent.stages.developments import (
    NO_DEVELOPMENTS,
    WHOLE_EVENT,
    Developed,
    first_developments,
    redo_developments,
    write_developments,
)
from graphevent.stages.ids import lasting_ids
from graphevent.summaries.developments import HAS_DEVELOPMENTS, MIN_DOCUMENTS
from graphevent.summaries.kinds import SHARED_KINDS
from graphevent.summaries.stories import describe_stories, story_labels
from graphevent.tables import TIME

# A changed event is compared with so many others, the nearest that begin within so many days.
_NEAR_EVENTS, _NEAR_DAYS = 3_000, 90

_CHANGED = {"id": pl.String, "documents": pl.Int64, "kind": pl.String}
_EVENTS = {
    **dict.fromkeys(("id", "was"), pl.String),
    "terms": pl.Binary,
    **dict.fromkeys(("name", "headline", "headline_document"), pl.String),
    "keywords": pl.List(pl.String),
    "kind": pl.String,
    **dict.fromkeys(("start", "end"), TIME),
    "documents": pl.Int64,
}


def mark_clusters(store: Store, members: pl.DataFrame, changed: list[str]) -> None:
    """Say where large events have changed. `members` are whole events."""
    is_large = pl.col("documents").sum().over("event") > WHOLE_EVENT
    write_rows(
        store, "levels/mark_clusters", members.filter(is_large, pl.col("id").is_in(changed))["id"].to_list()
    )


class Levels(NamedTuple):
    """All that the levels add to a graph."""

    developments: pl.DataFrame  # `id`, `event` and the properties
    members: pl.DataFrame  # each document that is in one: its `id` and `development`
    stories: pl.DataFrame  # `id` and the properties
    in_stories: pl.DataFrame  # `event` and `story`


def update_levels(store: Store, progress: Progress = SILENT) -> None:
    changed = frame_of(read_one(store, "levels/changed_events"), _CHANGED)
    developed = changed.filter(HAS_DEVELOPMENTS)
    (is_free,) = store.read("levels/free_labels")
    had_developments = is_free["any"]
    with progress.step("Finding developments", int(developed["documents"].sum()), "documents") as advance:
        redo_developments(store, developed, is_free["development"], not had_developments, advance)
    if had_developments:
        leavers = read_one(store, "levels/leavers", kinds=SHARED_KINDS, least=MIN_DOCUMENTS)
        write_rows(store, "levels/leave_developments", leavers)
    rows = read_one(store, "levels/story_events", kinds=SHARED_KINDS, near=_NEAR_EVENTS, days=_NEAR_DAYS)
    if rows:
        told = _find_stories(
            frame_of(rows, _EVENTS), lambda ids: set(read_one(store, "levels/taken_stories", ids=ids))
        )
        _write_stories(store, *told, is_free["story"])
    write_until_done(store, "levels/drop_empty")


def first_levels(documents: pl.DataFrame, events: pl.DataFrame) -> Levels:
    """What `update_levels` would find in a graph that has no levels yet, without reading it.

    `events` are all its events, as they are written. `documents` are all theirs, each with its `event`.
    """
    events = events.filter(pl.col("terms").is_not_null()).sort("start", "id")
    parts = [NO_DEVELOPMENTS, *first_developments(documents, events.filter(HAS_DEVELOPMENTS))]
    developments, members = (pl.concat(frames) for frames in zip(*parts, strict=True))
    stories = _find_stories(events.with_columns(was=pl.lit(None, pl.String)), lambda ids: set())
    return Levels(developments, members.select("id", "development").drop_nulls(), *stories)


def write_first_levels(
    store: Store, levels: Levels, nodes: pl.DataFrame, progress: Progress = SILENT
) -> None:
    """`nodes` has each document's `id` and `node`. If this is interrupted, `update_levels` finishes it."""
    (is_free,) = store.read("levels/free_labels")
    with progress.step("Writing developments"):
        members = levels.members.join(nodes.select("id", "node"), on="id").with_columns(
            was=pl.lit(None, pl.String)
        )
        write_developments(store, Developed(levels.developments, members), is_free["development"])
        _write_stories(store, levels.stories, levels.in_stories, is_free["story"])


def _find_stories(
    events: pl.DataFrame, taken: Callable[[list[str]], set[str]]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The stories, and each `event` whose `story` is not what it `was`."""
    events = events.sort("start", "id")
    events = events.with_columns(story=story_labels(events))
    members = events.drop_nulls("story")
    founders = members.unique("story", keep="first").sort("story")["id"].str.slice(1).to_list()
    ids = lasting_ids("s", members.select("was", group="story"), founders, taken)
    moves = events.select("was", event="id", story=ids.gather(events["story"]))
    return (
        describe_stories(members).with_columns(id=ids).drop("story"),
        moves.filter(pl.col("was").ne_missing(pl.col("story"))).drop("was"),
    )


def _write_stories(store: Store, stories: pl.DataFrame, moves: pl.DataFrame, plain: bool) -> None:
    others = pl.struct(pl.exclude("id", "start", "end"))
    rows = stories.select("id", pl.col("start", "end").dt.epoch("ms"), others).rows()

    def run(transaction: Transaction) -> None:
        if rows or len(moves):
            transaction.run("levels/write_stories", stories=rows, moves=moves.rows(), plain=plain)
        transaction.run("levels/clear_marks")

    store.transact(run)
