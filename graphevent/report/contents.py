"""What the report holds: the best events, each with some documents, their replies and its network."""

import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from graphevent.core.context import MOMENT
from graphevent.explore.digest import digest
from graphevent.explore.highlights import POST_LISTS, Reply, fair_share, read_highlights, read_replies
from graphevent.explore.levels import development_rows, story_rows
from graphevent.explore.listing import When, period
from graphevent.explore.places import without_geotags
from graphevent.explore.public import NOTHING, Withheld
from graphevent.explore.timeline import MOST_DEVELOPMENTS
from graphevent.explore.wording import person, telling_headline
from graphevent.graph.batches import batched
from graphevent.graph.connection import Store
from graphevent.graph.frames import frame_of
from graphevent.graph.schema import count_nodes
from graphevent.progress import Progress
from graphevent.report.places import SQUARE_DEGREES, place_event
from graphevent.tables import TIME

Entry = dict[str, Any]

MAX_DOCUMENTS = 40_000
MAX_REPLIES = 60_000
MIN_DOCUMENTS_EACH = 3
CHARACTERS = 400
_TAGS = 12
_TAG_CHARACTERS = 60
_URL_CHARACTERS = 2_000
_LINKS_EACH = 3
# An event that shows fewer documents than this is read at a glance, and needs no highlights.
_FEW_DOCUMENTS = 15
_AUTHORS, _COMMENTERS, _LINKS = 20, 30, 80
_TIMED_DOCUMENTS = 2_000
_BARS = 40
_EVENTS_AT_ONCE = 250
_CHANGES = 20
_QUOTED = ("first_document", "headline_document")
_COUNTED = ("Document", "Author", "Comment")


class Document(NamedTuple):
    """The page's script reads these by position."""

    id: str
    seconds: int
    author: str
    title: str
    text: str
    tags: list[str]
    url: str
    links: list[str]
    replies: int
    reposts: int
    development_id: str


@dataclass
class Contents:
    counts: dict[str, int]  # nodes in the whole graph, by label, less what is withheld
    kinds: dict[str, int]  # its events, by kind
    events: list[Entry]  # best first
    stories: list[Entry] = field(default_factory=list)
    digest: Entry | None = None  # what the page opens on


def read_digest(store: Store, since: When | None, withheld: Withheld) -> Entry:
    """An event with private posts is left out, since what it gained may be those."""
    changes = [
        {key: row[key] for key in ("id", "change", "added")}
        | {"developments": [_clipped(text, CHARACTERS) for text in row["developments"]]}
        for row in digest(store, since, _CHANGES + len(withheld.events))
        if row["id"] not in withheld.events
    ]
    start = None if since is None else int(period(since, "--since")[0].timestamp() * 1000)
    return {"since": start, "changes": changes[:_CHANGES]}


def read_contents(
    store: Store, limit: int, progress: Progress, withheld: Withheld = NOTHING, news: Entry | None = None
) -> Contents:
    """The events of the `news` are there whatever their rank."""
    anew = withheld.described.with_columns(pl.col("start", "end").dt.epoch("ms"))
    changed = [change["id"] for change in news["changes"]] if news else []
    events = store.read("report/events", limit=limit + len(changed), also=changed, besides=withheld.events)
    events += anew.filter(~pl.col("id").is_in(withheld.muted)).to_dicts()
    events = sorted(events, key=lambda event: (-event["score"], event["id"]))
    events = [event for rank, event in enumerate(events) if rank < limit or event["id"] in changed]
    allowed = allowances(np.array([event["documents"] for event in events]), MAX_DOCUMENTS).tolist()
    shown = withheld.parameters
    with progress.step("Reading events", len(events), "events") as advance:
        for first in range(0, len(events), _EVENTS_AT_ONCE):
            batch = {event["id"]: event for event in events[first : first + _EVENTS_AT_ONCE]}
            room = dict(zip(batch, allowed[first:], strict=False))
            _add_developments(store, batch, room, withheld)
            _add_documents(store, batch, room, shown)
            _add_places(store, batch, shown)
            for row in store.read(
                "report/networks", events=list(batch), authors=_AUTHORS, links=_LINKS, **shown
            ):
                batch[row["id"]]["network"] = _network(row)
            advance(len(batch))
    with progress.step("Reading replies"):
        _add_replies(store, events, shown)

    kinds = Counter(anew["kind"])
    kinds.update({row["kind"]: row["events"] for row in store.read("report/kinds", besides=withheld.events)})
    counts = {label: count for label, count in count_nodes(store).items() if label in _COUNTED}
    if withheld.documents or withheld.comments:
        counts = store.read("report/public_counts", hidden=withheld.hidden)[0]
    return Contents(
        counts | {"Event": kinds.total()},
        dict(sorted(kinds.items())),
        events,
        _stories(store, events, withheld),
        news,
    )


def allowances(sizes: np.ndarray, total: int) -> np.ndarray:
    """How many documents each event may show: all if they fit, and else more for the better events."""
    level = float(total * len(sizes))
    while True:
        shares = np.maximum(level / np.sqrt(np.arange(len(sizes)) + 10), MIN_DOCUMENTS_EACH)
        allowed = np.minimum(sizes, shares).astype(np.int64)
        if allowed.sum() <= total or level < 1:
            return allowed
        level *= 0.95


def _stories(store: Store, events: list[Entry], withheld: Withheld) -> list[Entry]:
    listed = {event["id"] for event in events}
    stories = story_rows(store, withheld).with_columns(pl.col("start", "end").dt.epoch("ms")).to_dicts()
    return [
        story
        | {"name": without_geotags(story["name"]), "headline": _clipped(telling_headline(story), CHARACTERS)}
        for story in stories
        if not listed.isdisjoint(story["event_ids"])
    ]


def _add_developments(
    store: Store, events: dict[str, Entry], allowed: dict[str, int], withheld: Withheld
) -> None:
    """Best first, since trimming takes from the end, and only as many as there is room for posts of."""
    for event in events.values():
        event["developments"] = []
    rows = development_rows(store, list(events), withheld, MOST_DEVELOPMENTS).sort(-pl.col("score"), "id")
    for row in rows.with_columns(pl.col("start").dt.epoch("ms")).iter_rows(named=True):
        if len(listed := events[row["event_id"]]["developments"]) < allowed[row["event_id"]] // 2:
            listed.append(
                {key: row[key] for key in ("id", "start", "documents", "score", *_QUOTED)}
                | {
                    "text": _clipped(row["headline"] or row["name"], CHARACTERS),
                    "author": person(row["first_author"], row["first_handle"]),
                }
            )


def _add_documents(
    store: Store, events: dict[str, Entry], allowed: dict[str, int], shown: Mapping[str, Any]
) -> None:
    starts = {id: event["start"] for id, event in events.items() if allowed[id] >= _FEW_DOCUMENTS}
    named = {id: event.pop("representatives") for id, event in events.items()}
    for id, event in events.items():
        event["leading"] = len(named[id])
    for id, highlights in read_highlights(store, starts, shown).items():
        highlights["links"] = [row for row in highlights["links"] if _is_short(row[0])]
        events[id]["highlights"] = highlights
        named[id] += filter(None, [events[id]["headline_document"]])
        named[id] = list(
            dict.fromkeys(named[id] + [post for name in POST_LISTS for post in highlights[name]])
        )
    for id, event in events.items():
        quoted = [development.pop(key) for development in event["developments"] for key in _QUOTED]
        named[id] = list(dict.fromkeys(named[id] + list(filter(None, quoted))))

    limits = {"timed": _TIMED_DOCUMENTS, "characters": CHARACTERS + 1, "tags": _TAGS, "links": _LINKS_EACH}
    rows = store.read(
        "report/documents", events=[[id, allowed[id], named[id]] for id in events], **limits, **shown
    )
    times = iter(_moments([document[-2:] for row in rows for document in row["documents"]]).tolist())
    timed = _moments([pair for row in rows for pair in row["times"]])
    ends = np.cumsum([len(row["times"]) for row in rows])
    for row, moments in zip(rows, np.split(timed, ends[:-1]), strict=False):
        event = events[row["id"]]
        rank = {id: place for place, id in enumerate(named[row["id"]])}
        documents = [_document(next(times), *document[:-2]) for document in row["documents"]]
        # The named ones first and the rest shuffled, so that trimming the end keeps a fair sample.
        documents.sort(
            key=lambda document: rank.get(document.id, len(rank) + zlib.crc32(document.id.encode()))
        )
        event["shown"] = documents
        if len(moments) >= 10 and event["end"] > event["start"]:
            bars = np.histogram(moments, _BARS, (event["start"], event["end"]))[0]
            event["bars"] = np.rint(bars * event["documents"] / len(moments)).astype(int).tolist()


def _add_places(store: Store, events: dict[str, Entry], shown: Mapping[str, Any]) -> None:
    located = [id for id, event in events.items() if event["latitude"] is not None]
    rows = store.read("report/geotags", events=located, degrees=SQUARE_DEGREES, **shown)
    squares = {row["id"]: row["squares"] for row in rows}
    for id in located:
        place_event(events[id], squares.get(id, []))
    for event in events.values():
        event["headline"] = _clipped(telling_headline(event), CHARACTERS)
        event["name"] = without_geotags(event["name"]) or "Untitled"
        event["keywords"] = list(filter(None, map(without_geotags, event["keywords"])))


def _add_replies(store: Store, events: list[Entry], shown: Mapping[str, Any]) -> None:
    """`replies` are [the document's place in `shown`, seconds, author, text, likes]."""
    answered = {
        document.id: document.replies for event in events for document in event["shown"] if document.replies
    }
    each = max(1, fair_share(list(answered.values()), MAX_REPLIES))
    found: dict[str, list[Reply]] = {}
    for ids in batched(list(answered)):
        found |= read_replies(store, list(ids), each, CHARACTERS + 1, shown)
    for event in events:
        threads = [found.get(document.id, []) for document in event["shown"]]
        # Every document's best reply comes before any one's second best, since trimming takes from the end.
        ranked = sorted((rank, place) for place, thread in enumerate(threads) for rank in range(len(thread)))
        event["replies"] = [
            [
                place,
                reply.created_at and reply.created_at // 1000,
                person(reply.author, reply.handle, reply.display_name),
                _clipped(reply.text, CHARACTERS),
                reply.likes or 0,
            ]
            for place, reply in ((place, threads[place][rank]) for rank, place in ranked)
        ]


def _moments(times: list[list[int | None]]) -> np.ndarray:
    frame = frame_of(times, {"taken_at": TIME, "uploaded_at": TIME})
    return frame.select(MOMENT.cast(pl.Int64)).to_series().to_numpy()


def _document(
    moment: int,
    id: str,
    author: list[str | None],
    title: str | None,
    text: str | None,
    tags: list[str] | None,
    url: str | None,
    links: list[str] | None,
    replies: int,
    reposts: list[int],
    development: str | None,
) -> Document:
    """`reposts` are those in the graph, and the platform's own count."""
    return Document(
        id,
        moment // 1000,
        person(*author),
        _clipped(title, CHARACTERS),
        _clipped(text, CHARACTERS),
        [clipped for tag in tags or () if (clipped := _clipped(tag, _TAG_CHARACTERS))],
        url if url and _is_short(url) else "",
        list(filter(_is_short, links or ())),
        replies,
        max(reposts),
        development or "",
    )


def _is_short(address: str) -> bool:
    """A long address is left out and not clipped, since half of one would lead somewhere else."""
    return len(address) <= _URL_CHARACTERS


def _clipped(text: str | None, characters: int) -> str:
    if not text:
        return ""
    return without_geotags(text[:characters]) + "…" * (len(text) > characters)


def _network(row: Entry) -> Entry:
    """`authors` are [name, documents], `others` [name, posted too], and `links` [from, to, comments]."""
    number = {author[0]: place for place, (author, _) in enumerate(row["authors"])}
    others: list[list[Any]] = []
    links = []
    for commenter, author, comments, posted in row["links"]:
        if commenter[0] not in number and len(others) < _COMMENTERS:
            number[commenter[0]] = len(number)
            others.append([person(*commenter), int(posted)])
        if commenter[0] in number:
            links.append([number[commenter[0]], number[author], comments])
    authors = [[person(*author), documents] for author, documents in row["authors"]]
    return {"authors": authors, "others": others, "links": links, "pairs": row["pairs"]}
