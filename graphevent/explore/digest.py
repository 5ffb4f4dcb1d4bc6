"""What is new, grew or joined: since the last addition, or since a time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from graphevent.explore.listing import When, period
from graphevent.explore.lookup import Row, ask, checked_limit, event_row
from graphevent.summaries.kinds import EVENT_SCORE

if TYPE_CHECKING:
    from graphevent.graph.connection import Store

# An event is new although a few stray posts came before it.
_NEW_SHARE = 0.9
_DEVELOPMENTS = 3
_BEFORE_ALL = -(2**62)


def digest(
    store: Store, since: When | None, limit: int | None, least_score: float = EVENT_SCORE
) -> list[Row]:
    """Events with their `change`, documents `added` and new `developments`. At first, all are new."""
    from graphevent.graph.state import read_state

    start = _BEFORE_ALL if since is None else int(period(since, "--since")[0].timestamp() * 1000)
    addition = read_state(store).addition if since is None else 0
    rows = ask(
        store,
        "digest",
        since=start,
        addition=addition,
        least=least_score,
        limit=checked_limit(limit),
        developments=_DEVELOPMENTS,
    )
    return [event_row(row["e"]) | _change(row) for row in rows]


def _change(row: Row) -> Row:
    if row["added"] >= _NEW_SHARE * row["e"]["documents"]:
        return {"change": "new", "added": row["added"], "developments": []}
    change = "joined" if row["has_joined"] else "grew"
    return {"change": change, "added": row["added"], "developments": row["developments"]}
