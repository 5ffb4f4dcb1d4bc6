"""What `watch` has to say: an event that first stands out, develops, or has grown tenfold.

Ids change hands when recent events are made again, so the documents carry a mark too. An event or a
development that is made of marked documents is nothing new.
"""

import re
from collections.abc import Callable, Collection

from graphevent.explore.lookup import Row, event_row
from graphevent.graph.batches import write_rows
from graphevent.graph.connection import Store
from graphevent.graph.frames import read_one
from graphevent.graph.state import read_state
from graphevent.graph.values import plain

GROWTH = 10
# So many marked documents are no strays.
_MARKED = 3
# A development is news if it has this score, and this share of that of its event's best.
_LEAST_SCORE, _SHARE_OF_BEST = 2.0, 0.25
_MOST_DEVELOPMENTS = 3
# Two headlines say the same if the shorter has this share of its words from the other.
_SAME_WORDS = 0.6


class Announcer:
    """Call it under the writer lock. It marks what it has told, so a kill between the two repeats that."""

    def __init__(self, least_score: float, tell: Callable[[Row], None]) -> None:
        self._least, self._tell = least_score, tell
        # Marks that a lost connection has kept from the graph.
        self._owed: dict[str, list[tuple[str, bool]]] = {
            "watch/mark_events": [],
            "watch/mark_developments": [],
        }

    def standing(self, store: Store) -> list[str]:
        """All events that may have something to announce, for when it is not known which have changed."""
        return read_one(store, "watch/standing_events", least=self._least)

    def events(self, store: Store, changed: Collection[str]) -> None:
        self._mark(store)
        marks = self._owed["watch/mark_events"]
        for row in self._ask(store, "events", changed, least=self._least, growth=GROWTH):
            event, size = row["e"], row["e"]["documents"]
            if "announced" in event:
                self._announce(event, "grew", size - event["announced"], [], marks, [(event["id"], False)])
            elif row["announced"] >= _MARKED or row["earlier"] == size:
                marks.append((event["id"], False))
            elif 2 * row["earlier"] < size:
                self._announce(event, "new", size, [], marks, [(event["id"], True)])
        self._mark(store)

    def developments(self, store: Store, changed: Collection[str]) -> None:
        self._mark(store)
        marks = self._owed["watch/mark_developments"]
        for row in self._ask(store, "developments", changed, least=_LEAST_SCORE, least_of_event=self._least):
            news, known = _news(row["developments"])
            marks += [(one["id"], False) for one in known]
            if news:
                told = sorted(news[:_MOST_DEVELOPMENTS], key=lambda one: one["start"])
                added, headlines = sum(one["documents"] for one in news), [one["headline"] for one in told]
                done = [(one["id"], True) for one in news]
                self._announce(row["e"], "developed", added, headlines, marks, done)
        self._mark(store)

    def _announce(
        self,
        event: Row,
        change: str,
        added: int,
        developments: list[str],
        marks: list[tuple[str, bool]],
        done: list[tuple[str, bool]],
    ) -> None:
        self._tell({"change": change} | event_row(event) | {"added": added, "developments": developments})
        marks += done

    def _ask(self, store: Store, name: str, events: Collection[str], **parameters: float) -> list[Row]:
        first = read_state(store).watched_from
        return plain(store.read(f"watch/{name}", events=sorted(events), first=first, **parameters))

    def _mark(self, store: Store) -> None:
        for query, rows in self._owed.items():
            write_rows(store, query, rows)
            rows.clear()


def _news(developments: list[Row]) -> tuple[list[Row], list[Row]]:
    """Of an event's developments, best first: those to announce, and the unmarked that say nothing new."""
    unmarked = [one for one in developments if not one["announced"]]
    known = [one for one in unmarked if one["known"] >= min(_MARKED, one["documents"] / 2)]
    said = [one["headline"] for one in developments if one["announced"] or one in known]
    news: list[Row] = []
    for one in unmarked:
        if one not in known and one["score"] >= _SHARE_OF_BEST * developments[0]["score"]:
            (known if any(says_the_same(one["headline"], other) for other in said) else news).append(one)
            said.append(one["headline"])
    return news, known


def says_the_same(one: str, other: str) -> bool:
    """By their words' first letters, or by pairs of characters where a script has no spaces."""
    first, second = (
        set(re.findall(r"(?=([\u0e00-\u0e7f\u3040-\u9fff]{2}|\b[^\W\d]{3,5}|\b\d+))", text.casefold()))
        for text in (one, other)
    )
    return len(first & second) >= _SAME_WORDS * min(len(first), len(second))
