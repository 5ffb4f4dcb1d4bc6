"""Keeping stories and developments up to date with the events.

Writing an event marks it as changed. `update_levels` follows, while readers are still told to wait, and
removes the marks with the stories' one write.
"""

import polars as pl

from graphevent.graph.batches import write_rows, write_until_done
from graphevent.graph.connection import Store
from graphevent.graph.frames import frame_of, read_one
from graphevent.progress import SILENT, Progress
from graphevent.stages.developments import WHOLE_EVENT, redo_developments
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
    _redo_stories(store, is_free["story"])
    write_until_done(store, "levels/drop_empty")


def _redo_stories(store: Store, plain: bool) -> None:
    rows = read_one(store, "levels/story_events", kinds=SHARED_KINDS, near=_NEAR_EVENTS, days=_NEAR_DAYS)
    if not rows:
        return
    events = frame_of(rows, _EVENTS).sort("start", "id")
    events = events.with_columns(story=story_labels(events))
    members = events.drop_nulls("story")
    founders = members.unique("story", keep="first").sort("story")["id"].str.slice(1).to_list()
    ids = lasting_ids(
        "s",
        members.select("was", group="story"),
        founders,
        lambda ids: set(read_one(store, "levels/taken_stories", ids=ids)),
    )
    stories = describe_stories(members).with_columns(id=ids)
    others = pl.struct(pl.exclude("id", "story", "start", "end"))
    moves = events.join(stories.select("story", now="id"), on="story", how="left", maintain_order="left")
    store.write(
        "levels/write_stories",
        stories=stories.select("id", pl.col("start", "end").dt.epoch("ms"), others).rows(),
        moves=moves.filter(pl.col("was").ne_missing(pl.col("now"))).select("id", "now").rows(),
        plain=plain,
    )
