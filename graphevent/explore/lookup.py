"""Events and authors by id, and an event as one row."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from graphevent.errors import InputError

if TYPE_CHECKING:
    from graphevent.graph.connection import Store

Row = dict[str, Any]

EVENT_COLUMNS = (
    "id",
    "name",
    "kind",
    "start",
    "end",
    "documents",
    "authors",
    "score",
    "place",
    "latitude",
    "longitude",
    "keywords",
    "representatives",
    "headline",
    "headline_document",
    "story_id",
)
# Stands for no limit. Cypher slices a list only by a 32-bit integer.
MOST = 2**30


def ask(store: Store, name: str, /, **parameters: Any) -> list[Row]:
    """Run `cypher/explore/commands/NAME.cypher`, and give plain Python values."""
    from graphevent.graph.values import plain

    return plain(store.read(f"explore/commands/{name}", **parameters))


def event_row(event: Row) -> Row:
    """An Event node's properties as EVENT_COLUMNS."""
    flat = {"keywords": [], "representatives": []} | event | event.get("location", {})
    return {name: flat.get(name) for name in EVENT_COLUMNS}


def sendable(text: object) -> str:
    """Text that the driver can encode. Bytes that were not valid in the terminal match nothing."""
    return str(text).encode(errors="replace").decode()


def checked_limit(limit: int | None) -> int:
    if limit is not None and limit < 1:
        raise InputError(f"--limit must be 1 or more, not {limit}.")
    return min(limit or MOST, MOST)


def read_events(store: Store, ids: Iterable[str]) -> list[Row]:
    """Those that have these very ids. `find_event` also follows an id that has given way."""
    return [event_row(row["e"]) for id in ids for row in ask(store, "event", id=id)]


def find_event(store: Store, id: str) -> Row:
    """The event with this id, the one that absorbed it, or the one that holds the cluster with this id."""
    from graphevent.graph.readiness import resolve_event

    return (read_events(store, [sendable(id)]) or read_events(store, [resolve_event(store, id)[0]]))[0]


def find_events(store: Store, ids: list[str]) -> list[str]:
    """The distinct events that these ids stand for."""
    return sorted({find_event(store, id)["id"] for id in ids})


def find_author(store: Store, name: str) -> Row:
    """The author with this id, handle or `platform:name`, and how much they wrote."""
    from graphevent.graph import authors

    return ask(store, "author", id=authors.find_author(store, str(name)))[0]
