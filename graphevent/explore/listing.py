"""The events, best first, through filters."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import TYPE_CHECKING

from graphevent.errors import InputError, NotFoundError
from graphevent.explore.lookup import MOST, Row, ask, checked_limit, event_row, find_author, sendable
from graphevent.summaries.kinds import CLEAR_SCORE, KINDS
from graphevent.units import DAY_MS, HOUR_MS, MINUTE_MS

if TYPE_CHECKING:
    from graphevent.graph.connection import Store

When = str | date | datetime
Where = str | tuple[float, float]

DEFAULT_KM = 25.0
SORTS = ("score", "time", "size")
# A loose filter is satisfied among this many of the best events; a tight one has few candidates in its index.
_HEAD = 2_000
_PERIOD = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?")
_MOMENT = re.compile(r"\d{4}-?\d\d-?\d\d(?:[Tt ](\d\d)(:?\d\d)?(:?\d\d)?([.,]\d+)?(?: ?[Z+-].*)?)?")
# How long a moment lasts, by the last part of it that is written.
_PRECISIONS = tuple(timedelta(milliseconds=length) for length in (DAY_MS, HOUR_MS, MINUTE_MS, 1_000, 1))
_POINT = re.compile(r"\s*([-+]?[\d.]+)\s*[, ]\s*([-+]?[\d.]+)\s*")


@dataclass(frozen=True)
class EventFilter:
    """An event passes if it meets every condition that is set. It need only overlap `since` to `until`."""

    since: When | None = None
    until: When | None = None
    near: Where | None = None
    km: float | None = None
    author: str | None = None
    kind: str | None = None
    min_documents: int | None = None
    max_documents: int | None = None
    min_authors: int | None = None
    max_authors: int | None = None

    def __bool__(self) -> bool:
        return any(value is not None for value in vars(self).values())


def list_events(store: Store, wanted: EventFilter, limit: int | None, sort: str = "score") -> list[Row]:
    """By "time" they are the best events too, since the earliest of all are mostly lone posts."""
    if sort not in SORTS:
        raise InputError(f"--sort is one of {', '.join(SORTS)}; not {sort!r}.")
    events = [event_row(row["e"]) for row in _best(store, wanted, checked_limit(limit), sort == "size")]
    return sorted(events, key=lambda event: event["start"]) if sort == "time" else events


def _best(store: Store, wanted: EventFilter, limit: int, by_size: bool) -> list[Row]:
    if not (wanted or by_size):
        return ask(store, "best_events", limit=limit)
    conditions = _conditions(wanted)
    conditions["author"] = "" if wanted.author is None else find_author(store, wanted.author)["id"]
    # The largest need not be among the best, so they take the route that misses nothing.
    for via, head in _routes(wanted)[-1:] if by_size else _routes(wanted):
        rows = ask(store, "filter_events", **conditions, via=via, head=head, by_size=by_size, limit=limit)
        if len(rows) == limit:
            break
    return rows


def is_clear(event: Row) -> bool:
    return bool(event["score"] >= CLEAR_SCORE)


def _routes(wanted: EventFilter) -> list[tuple[str, int]]:
    """The indexes to try in turn, until one fills the list. The last misses nothing."""
    if wanted.author is not None:
        return [("author", 0)]
    best = "kind" if wanted.kind else "score"
    if wanted.near is not None:
        return [(best, _HEAD), ("place", 0)]
    if wanted.since or wanted.until:
        return [(best, _HEAD), ("time", 0)]
    if wanted.min_documents or wanted.min_authors or best == "score":
        return [(best, _HEAD), ("size", 0)]
    return [(best, _HEAD), (best, MOST)]


def _conditions(wanted: EventFilter) -> Row:
    """No value is null, because the server plans a query anew for each mix of parameter types."""
    check_kind(wanted.kind)
    if wanted.km is not None and wanted.near is None:
        raise InputError("--km is a distance from --near. Add --near, with a town or LATITUDE,LONGITUDE.")
    km = DEFAULT_KM if wanted.km is None else wanted.km
    if not km > 0:
        raise InputError(f"--km must be more than 0, not {km:g}.")
    since = datetime.min.replace(tzinfo=UTC) if wanted.since is None else period(wanted.since, "--since")[0]
    until = datetime.max.replace(tzinfo=UTC) if wanted.until is None else period(wanted.until, "--until")[1]
    if since >= until:
        raise InputError(f"--since {wanted.since} is after --until {wanted.until}. Swap them.")
    min_documents, max_documents = _bounds(wanted.min_documents, wanted.max_documents, "documents")
    min_authors, max_authors = _bounds(wanted.min_authors, wanted.max_authors, "authors")
    return {
        "since": since,
        "until": until,
        "near": locate((0, 0) if wanted.near is None else wanted.near),
        "metres": 0.0 if wanted.near is None else 1000.0 * min(km, 30_000),
        "kind": wanted.kind or "",
        # Every author has a document, so the index on size serves both minimums.
        "min_documents": max(min_documents, min_authors),
        "max_documents": max_documents,
        "min_authors": min_authors,
        "max_authors": max_authors,
    }


def check_kind(kind: str | None) -> None:
    if kind is not None and kind not in KINDS:
        raise InputError(f"There is no kind {kind!r}. Use one of {', '.join(KINDS)}.")


def _bounds(least: int | None, most: int | None, what: str) -> tuple[int, int]:
    least, most = least or 0, MOST if most is None else most
    if not 0 <= least <= most:
        raise InputError(f"--min-{what} must be 0 or more, and --max-{what} no less than that.")
    return min(least, MOST), min(most, MOST)


def period(when: When, option: str) -> tuple[datetime, datetime]:
    """The start of a year, month, day, hour, minute or second, and the start of the next. UTC by default."""
    text = str(when).strip()
    try:
        if written := _MOMENT.fullmatch(text):
            moment = datetime.fromisoformat(text)
            moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
            return moment, moment + _PRECISIONS[written.lastindex or 0]
        if not (parts := _PERIOD.fullmatch(text)):
            raise ValueError(text)
        year, month, day = (int(part or 1) for part in parts.groups())
        start = datetime(year, month, day, tzinfo=UTC)
        if parts[3]:
            return start, start + timedelta(days=1)
        months = month if parts[2] else 12
        return start, datetime(year + months // 12, months % 12 + 1, 1, tzinfo=UTC)
    except (ValueError, OverflowError):
        raise InputError(
            f"{option} {text!r} is not a time. Write it as 2012, 2012-12, 2012-12-08 or 2012-12-08T20:30."
        ) from None


def locate(near: Where) -> Row:
    """The `latitude` and `longitude` of a pair of numbers, of that pair in text, or of a town's name."""
    if isinstance(near, str) and not _POINT.fullmatch(near):
        from graphevent.summaries.places import find_place

        if not (place := find_place(sendable(near))):
            raise NotFoundError(
                f"No town is called {near!r}. Name a larger one nearby, or a point: --near 45.76,4.83."
            )
        return {"latitude": place.latitude, "longitude": place.longitude}
    try:
        latitude, longitude = map(float, near.replace(",", " ").split() if isinstance(near, str) else near)
        if abs(latitude) <= 90 and abs(longitude) <= 180:
            return {"latitude": latitude, "longitude": longitude}
    except (TypeError, ValueError):
        pass
    raise InputError(f"--near {near!r} is not a point. Give the latitude, then the longitude: 45.76,4.83.")
