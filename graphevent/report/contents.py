"""What the report holds, read from the graph: the best events, each with some documents and its network."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from graphevent.core.context import MOMENT
from graphevent.graph.connection import Store
from graphevent.graph.frames import frame_of
from graphevent.graph.schema import count_nodes
from graphevent.progress import Progress
from graphevent.tables import TIME

Entry = dict[str, Any]

MAX_DOCUMENTS = 40_000
MIN_DOCUMENTS_EACH = 3
CHARACTERS = 400
_TAGS = 12
_TAG_CHARACTERS = 60
_URL_CHARACTERS = 2_000
_AUTHORS, _COMMENTERS, _LINKS = 20, 30, 80
_TIMED_DOCUMENTS = 2_000
_BARS = 40
_EVENTS_AT_ONCE = 250


@dataclass
class Contents:
    counts: dict[str, int]  # nodes in the whole graph, by label
    kinds: dict[str, int]  # events in the whole graph, by kind
    events: list[Entry]  # best first


def read_contents(store: Store, limit: int, progress: Progress) -> Contents:
    events = store.read("report/events", limit=limit)
    allowed = allowances(np.array([event["documents"] for event in events]), MAX_DOCUMENTS).tolist()
    with progress.step("Reading events", len(events), "events") as advance:
        for first in range(0, len(events), _EVENTS_AT_ONCE):
            batch = {event["id"]: event for event in events[first : first + _EVENTS_AT_ONCE]}
            _add_documents(store, batch, allowed[first : first + _EVENTS_AT_ONCE])
            for row in store.read("report/networks", events=list(batch), authors=_AUTHORS, links=_LINKS):
                batch[row["id"]]["network"] = _network(row)
            advance(len(batch))
    kinds = {row["kind"]: row["events"] for row in store.read("report/kinds")}
    return Contents(count_nodes(store), dict(sorted(kinds.items())), events)


def allowances(sizes: np.ndarray, total: int) -> np.ndarray:
    """How many documents each event may show: all if they fit, and else more for the better events."""
    level = float(total * len(sizes))
    while True:
        shares = np.maximum(level / np.sqrt(np.arange(len(sizes)) + 10), MIN_DOCUMENTS_EACH)
        allowed = np.minimum(sizes, shares).astype(np.int64)
        if allowed.sum() <= total or level < 1:
            return allowed
        level *= 0.95


def _add_documents(store: Store, events: dict[str, Entry], allowed: list[int]) -> None:
    wanted = [list(pair) for pair in zip(events, allowed, strict=True)]
    rows = store.read(
        "report/documents", events=wanted, timed=_TIMED_DOCUMENTS, characters=CHARACTERS + 1, tags=_TAGS
    )
    shown = iter(_moments([document[-2:] for row in rows for document in row["documents"]]).tolist())
    timed = _moments([times for row in rows for times in row["times"]])
    ends = np.cumsum([len(row["times"]) for row in rows])
    for row, moments in zip(rows, np.split(timed, ends[:-1]), strict=False):
        event = events[row["id"]]
        rank = {id: place for place, id in enumerate(event.pop("representatives"))}
        documents = [_document(next(shown), *document[:-2]) for document in row["documents"]]
        # In this order, any number of the first are a fair choice.
        documents.sort(
            key=lambda document: rank.get(document[0], len(rank) + zlib.crc32(document[0].encode()))
        )
        event["shown"], event["leading"] = documents, len(rank)
        if len(moments) >= 10 and event["end"] > event["start"]:
            bars = np.histogram(moments, _BARS, (event["start"], event["end"]))[0]
            event["bars"] = np.rint(bars * event["documents"] / len(moments)).astype(int).tolist()


def _moments(times: list[list[int | None]]) -> np.ndarray:
    frame = frame_of(times, {"taken_at": TIME, "uploaded_at": TIME})
    return frame.select(MOMENT.cast(pl.Int64)).to_series().to_numpy()


def _document(
    moment: int,
    id: str,
    author: str | None,
    title: str | None,
    text: str | None,
    tags: list[str] | None,
    url: str | None,
) -> list[Any]:
    tags = [_clipped(tag, _TAG_CHARACTERS) for tag in tags or ()]
    # Half an address would lead somewhere else.
    url = url if url and len(url) <= _URL_CHARACTERS else ""
    return [
        id,
        moment // 1000,
        author or "",
        _clipped(title, CHARACTERS),
        _clipped(text, CHARACTERS),
        tags,
        url,
    ]


def _clipped(text: str | None, characters: int) -> str:
    return text[:characters] + "…" if text and len(text) > characters else text or ""


def _network(row: Entry) -> Entry:
    """`authors` are [name, documents], `others` [name, posted too], and `links` [from, to, comments]."""
    number = {name: place for place, (name, _) in enumerate(row["authors"])}
    others: list[list[Any]] = []
    links = []
    for commenter, author, comments, posted in row["links"]:
        if commenter not in number and len(others) < _COMMENTERS:
            number[commenter] = len(number)
            others.append([commenter, int(posted)])
        if commenter in number:
            links.append([number[commenter], number[author], comments])
    return {"authors": row["authors"], "others": others, "links": links, "pairs": row["pairs"]}
