"""Stories and developments as frames for a file that is handed on: described from public posts alone."""

from typing import Any

import polars as pl

from graphevent.errors import InputError
from graphevent.explore.lookup import MOST, Row, checked_limit, read_events
from graphevent.explore.public import NOTHING, Withheld, withhold_private
from graphevent.explore.timeline import find_subject, in_order, list_stories, read_developments
from graphevent.graph.batches import batched
from graphevent.graph.connection import Store
from graphevent.graph.frames import read_frame, read_one
from graphevent.progress import Progress
from graphevent.tables import TIME, conform, in_arrival_order
from graphevent.units import MINUTE_MS

_DESCRIBED = {
    **dict.fromkeys(("id", "name", "headline"), pl.String),
    **dict.fromkeys(("start", "end"), TIME),
}
STORY_ROWS: dict[str, Any] = {
    **_DESCRIBED,
    **dict.fromkeys(("events", "documents"), pl.Int64),
    "score": pl.Float64,
    "headline_document": pl.String,
    "event_ids": pl.List(pl.String),
}
DEVELOPMENT_ROWS: dict[str, Any] = {
    **_DESCRIBED,
    **dict.fromkeys(("documents", "authors"), pl.Int64),
    **dict.fromkeys(
        ("first_document", "first_author", "first_handle", "headline_document", "event_id"), pl.String
    ),
    "score": pl.Float64,
}
_PUBLIC = dict.fromkeys(("event", "node", "development", "handle"), pl.String)


def story_rows(store: Store, withheld: Withheld = NOTHING) -> pl.DataFrame:
    """STORY_ROWS, best first. A story with fewer than two public events is left out."""
    stories = pl.DataFrame(list_stories(store, None), STORY_ROWS)
    is_withheld = pl.col("event_ids").list.eval(pl.element().is_in(withheld.events)).list.any()
    members = stories.filter(is_withheld).select(story="id", id="event_ids").explode("id")
    if members.is_empty():
        return stories
    from graphevent.summaries.stories import describe_stories

    public = withheld.described
    others = read_events(store, set(members["id"]) - {*withheld.events})
    events = (
        pl.concat([public, pl.DataFrame(others, public.schema)]).join(members, on="id").sort("start", "id")
    )
    sums = events.group_by("story").agg(pl.sum("score"), event_ids="id")
    described = describe_stories(events).join(sums, on="story").filter(pl.col("events") > 1)
    redone = conform(described.rename({"story": "id"}), pl.Schema(STORY_ROWS))
    return pl.concat([stories.filter(~is_withheld), redone]).sort(-pl.col("score"), "id")


def development_rows(
    store: Store, events: list[str] | None, withheld: Withheld = NOTHING, limit: int = MOST
) -> pl.DataFrame:
    """DEVELOPMENT_ROWS of the `events` or of all, by event and time. `limit` holds for each event."""
    chosen = read_one(store, "levels/developed_events", events=events)
    rows: list[Row] = []
    for batch in batched(sorted({*chosen} - {*withheld.events}), 1_000):
        rows += read_developments(store, list(batch), limit)
    redone = (_from_public_posts(store, id) for id in sorted({*chosen} & {*withheld.events}))
    found = [
        pl.DataFrame(rows, DEVELOPMENT_ROWS),
        *(frame.top_k(limit, by=["score", "id"]) for frame in redone),
    ]
    return pl.concat(found).drop_nulls("score").sort("event_id", "start", "id")


def public_timeline(
    store: Store, id: str, limit: int, include_private: bool, progress: Progress
) -> tuple[Row, pl.DataFrame]:
    """As `read_timeline`, for a figure. The subject's `start` and `end` take in all the rows."""
    subject, limit = find_subject(store, id), checked_limit(limit)
    events = subject["event_ids"]
    withheld = NOTHING if include_private else withhold_private(store, events, progress)
    developments = development_rows(store, events, withheld, limit)
    others = sorted({*events} - {*developments["event_id"]})
    rows = developments.to_dicts() + read_developments(store, sorted({*others} - {*withheld.events}), 1)
    anew = withheld.described.filter(pl.col("id").is_in(others)).with_columns(event_id="id", score=None)
    rows = in_order(rows + anew.to_dicts(), limit)
    if withheld.events:
        described = (withheld.described, story_rows(store, withheld))
        found = [row for frame in described for row in frame.filter(id=subject["id"]).to_dicts()]
        if not found:
            raise InputError(f"Too little of {subject['id']} is public. --include-private draws it all.")
        subject |= found[0]
    starts = [subject["start"], *(row["start"] for row in rows)]
    subject |= {"start": min(starts), "end": max(subject["end"], *starts)}
    return subject, pl.DataFrame(rows, DEVELOPMENT_ROWS)


def read_volume(store: Store, subject: Row, minutes: int, private: bool) -> dict[int, int]:
    """The documents in each period from the subject's start to its end, by the period's number since 1970."""
    start, end = (round(subject[name].timestamp() * 1000) for name in ("start", "end"))
    length = minutes * MINUTE_MS
    counts = read_one(
        store,
        "levels/volume",
        events=subject["event_ids"],
        start=start,
        end=end,
        length=length,
        private=private,
    )
    return dict.fromkeys(range(start // length, end // length + 1), 0) | dict(counts)


def _from_public_posts(store: Store, event: str) -> pl.DataFrame:
    """The stored groups, less their private posts, weighted and described anew."""
    # Imported here, so that a graph with nothing private does not pay for loading the kernels.
    from graphevent.core.levels.developments import find_developments
    from graphevent.graph.windows import read_documents
    from graphevent.summaries.developments import describe_developments

    held = read_frame(store, "levels/public_documents", _PUBLIC, "events", [event])
    if not held["development"].count():
        return pl.Schema(DEVELOPMENT_ROWS).to_frame()
    documents = read_documents(store, held["node"].to_list()).drop("handle").join(held, on="node")
    documents = in_arrival_order(documents)
    group_of = documents["development"].rank("dense").cast(pl.Int64).fill_null(0).to_numpy() - 1
    described = describe_developments(documents, find_developments(documents, 0 * group_of), group_of)
    people = documents.select(
        first_document="id", first_author="author", first_handle="handle", event_id="event"
    )
    named = described.with_columns(id=held["development"].drop_nulls().unique().sort())
    return conform(named.join(people, on="first_document"), pl.Schema(DEVELOPMENT_ROWS))
