"""Stories, and how a story or an event unfolded. Plain rows, to spare the commands importing polars."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from graphevent.errors import NotFoundError
from graphevent.explore.lookup import Row, checked_limit, find_event, sendable

if TYPE_CHECKING:
    from graphevent.graph.connection import Store

MOST_DEVELOPMENTS = 40
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_COLUMNS = (
    *("id", "name", "headline", "start", "end", "documents", "authors"),
    *("first_document", "first_author", "first_handle", "headline_document"),
    *("event_id", "score", "developments"),
)


def _ask(store: Store, name: str, **parameters: Any) -> list[Row]:
    from graphevent.graph.values import plain

    return plain(store.read(f"levels/{name}", **parameters))


def list_stories(store: Store, limit: int | None) -> list[Row]:
    return _ask(store, "stories", ids=[], limit=checked_limit(limit))


def find_story(store: Store, id: str) -> Row | None:
    return next(iter(_ask(store, "stories", ids=[sendable(id)], limit=1)), None) if id[:1] == "s" else None


def find_subject(store: Store, id: str) -> Row:
    """The story or event with this id, and its `event_ids`. A development stands for its event."""
    id = sendable(id).strip()
    if not id.startswith("s"):
        event = find_event(store, next((row["id"] for row in _ask(store, "development_event", id=id)), id))
        return event | {"event_ids": [event["id"]]}
    if story := find_story(store, id):
        return story
    # A story's id has the hash of the event that it began with, which leads to what became of it.
    try:
        event = find_event(store, "e" + id[1:])
    except NotFoundError:
        raise NotFoundError(f"There is no story {id!r}. `graphevent stories` lists the stories.") from None
    return find_subject(store, event["story_id"] or event["id"])


def read_developments(store: Store, events: list[str], limit: int) -> list[Row]:
    """The best developments of each event. One that has none stands for itself, with no `score`."""
    # One record of plain lists, since the driver is slow over many records and over dates.
    (found,) = store.read("levels/timeline", events=events, limit=limit)
    rows = [dict(zip(_COLUMNS, row, strict=True)) for row in found["rows"]]
    return [row | {"start": _time(row["start"]), "end": _time(row["end"])} for row in rows]


def _time(milliseconds: int | None) -> datetime | None:
    return None if milliseconds is None else _EPOCH + timedelta(milliseconds=milliseconds)


def in_order(developments: Iterable[Row], limit: int) -> list[Row]:
    """The best in order of time. Each event's best comes before any event's second."""
    ranked = sorted(developments, key=lambda row: (-(row["score"] or row["documents"] ** 0.5), row["id"]))
    leaders = {row["event_id"]: row["id"] for row in reversed(ranked)}
    ranked.sort(key=lambda row: leaders[row["event_id"]] != row["id"])
    return sorted(ranked[:limit], key=lambda row: (row["start"], row["id"]))


def read_timeline(store: Store, id: str, limit: int | None) -> tuple[Row, list[Row]]:
    """The story or event, with the number of all its `developments`; and the best of them."""
    subject, limit = find_subject(store, id), checked_limit(MOST_DEVELOPMENTS if limit is None else limit)
    rows = read_developments(store, subject["event_ids"], limit)
    counts = {row["event_id"]: row.pop("developments") or 1 for row in rows}
    return subject | {"developments": sum(counts.values())}, in_order(rows, limit)
