"""One event or one author in detail. Timelines and companions come from bounded samples."""

from __future__ import annotations

import math
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from graphevent.explore.highlights import EVERYTHING, POST_LISTS, fair_share, read_highlights, read_replies
from graphevent.explore.lookup import Row, ask, checked_limit, event_row, find_author, find_event
from graphevent.units import DAY_MS, HOUR_MS, MINUTE_MS

if TYPE_CHECKING:
    from graphevent.graph.connection import Store

# A larger event is described from an even sample of this many documents.
SAMPLED_DOCUMENTS = 10_000
AUTHOR_DOCUMENTS = 200_000
# Companions are sought in an author's best shared events, in so many documents in all.
COMPANION_EVENTS = 200
COMPANION_DOCUMENTS = 40_000

# The tables in an event's details.
EVENT_TABLES = ("timeline", "top_authors", "examples", *POST_LISTS, "best_replies", "links", "domains")

_TOP_AUTHORS = 10
# Of each post that stands out, so many replies are read, and the best few kept.
_REPLIES_READ, _BEST_REPLIES = 1_000, 2
_REPLY_CHARACTERS = 2_000
_MOST_PERIODS = 14
_PERIODS = (
    *(minutes * MINUTE_MS for minutes in (1, 5, 10, 15, 30)),
    *(hours * HOUR_MS for hours in (1, 2, 3, 6, 12)),
    *(days * DAY_MS for days in (1, 2, 7, 14, 30, 91, 182)),
)
_EPOCH, _MILLISECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(milliseconds=1)


def event_details(store: Store, id: str) -> Row:
    event = find_event(store, id)
    step = math.ceil(event["documents"] / SAMPLED_DOCUMENTS) or 1
    sample = store.read("explore/commands/event_sample", id=event["id"], step=step)[0]
    rows = sample["rows"]
    authors = Counter(row[0] for row in rows if row[0] is not None)
    ranked = ask(store, "names", ids=sorted(authors, key=lambda id: (-authors[id], id))[:_TOP_AUTHORS])
    return {
        **event,
        "clusters": sample["clusters"],
        # A few documents draw most comments, so a sample says nothing of their number.
        "comments": sum(row[3] for row in rows) if step == 1 else None,
        "estimated": step > 1,
        **_timeline(event, [row[1:3] for row in rows], step),
        "top_authors": [row | {"documents": authors[row["author"]] * step} for row in ranked],
        "examples": ask(store, "documents", ids=event["representatives"]),
        **_people_and_links(store, event),
    }


def _people_and_links(store: Store, event: Row) -> Row:
    found = read_highlights(store, {event["id"]: (event["start"] - _EPOCH) // _MILLISECOND}, EVERYTHING)[
        event["id"]
    ]
    ids = sorted({id for name in POST_LISTS for id in found[name]})
    counts = {row["id"]: row for row in ask(store, "engagement", ids=ids)}
    posts = {post["id"]: post | counts[post["id"]] for post in ask(store, "documents", ids=ids)}
    answered = list(dict.fromkeys(found["most_reposted"] + found["most_discussed"]))
    threads = read_replies(store, answered, _REPLIES_READ, _REPLY_CHARACTERS, EVERYTHING)
    return {
        **{name: [posts[id] for id in found[name]] for name in POST_LISTS},
        "best_replies": [
            {
                "document": id,
                **reply._asdict(),
                "created_at": reply.created_at and _EPOCH + reply.created_at * _MILLISECOND,
            }
            for id, replies in threads.items()
            for reply in replies[:_BEST_REPLIES]
        ],
        "links": [{"link": link, "documents": count} for link, count in found["links"]],
        "domains": [{"domain": domain, "documents": count} for domain, count in found["domains"]],
    }


def _timeline(event: Row, times: list[list[int | None]], weight: int) -> Row:
    """Documents by period. One taken outside the event counts by its upload, if that lies inside."""
    start, end = ((event[name] - _EPOCH) // _MILLISECOND for name in ("start", "end"))
    years = 365 * DAY_MS * (1 + (end - start) // (365 * DAY_MS * (_MOST_PERIODS - 1)))
    width = next((width for width in _PERIODS if end // width - start // width < _MOST_PERIODS), years)
    periods = range(start // width, end // width + 1)
    counts: Counter[int] = Counter()
    for pair in times:
        known = [time // width for time in pair if time is not None]
        counts[next((period for period in known if period in periods), known[0])] += weight
    return {
        "timeline": [
            {"start": _EPOCH + period * width * _MILLISECOND, "documents": counts[period]}
            for period in periods
        ],
        "period_minutes": width // MINUTE_MS,
        "earlier": sum(count for period, count in counts.items() if period < periods.start),
        "later": sum(count for period, count in counts.items() if period >= periods.stop),
    }


def author_details(store: Store, id: str, limit: int | None) -> Row:
    limit = checked_limit(limit)
    author = find_author(store, id)
    found = ask(
        store, "author_events", id=author["id"], most=AUTHOR_DOCUMENTS, limit=max(limit, COMPANION_EVENTS + 1)
    )[0]
    events = [event_row(row["e"]) | {"posted": row["posted"]} for row in found["events"]]
    shared = [event for event in events[:COMPANION_EVENTS] if event["authors"] > 1]
    each = fair_share([event["documents"] for event in shared], COMPANION_DOCUMENTS)
    ids = [event["id"] for event in shared]
    return {
        **author,
        "event_count": found["count"],
        "events": events[:limit],
        "companions": ask(store, "author_companions", id=author["id"], events=ids, each=each, limit=limit),
        "partial": author["documents"] > AUTHOR_DOCUMENTS
        or any(event["documents"] > each for event in shared)
        or any(event["authors"] > 1 for event in events[COMPANION_EVENTS:]),
    }
