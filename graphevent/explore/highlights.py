"""What stands out in an event: its first, most reposted and most discussed posts, and its links."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from graphevent.explore.lookup import Row

if TYPE_CHECKING:
    from graphevent.graph.connection import Store

POST_LISTS = ("first", "most_reposted", "most_discussed")
# The `private` and `hidden` parameters of a query that leaves nothing out.
EVERYTHING: Mapping[str, Any] = {"private": True, "hidden": []}
_POSTS = 3
_LINKS = 5
# These say nothing of where a link leads.
_SHORTENERS = [
    *("t.co", "bit.ly", "j.mp", "ow.ly", "goo.gl", "tinyurl.com", "is.gd", "dlvr.it", "buff.ly", "ift.tt"),
    *("fb.me", "trib.al", "lnkd.in", "wp.me", "t.cn", "vk.cc", "clck.ru"),
]
# A reply that mostly repeats the post, as in `RT @bbc: ...` or `"@bbc: ..."`.
_COPY = re.compile(r'\b[RM]T @\w|["“]@\w+:')


class Reply(NamedTuple):
    id: str
    parent: str | None
    author: str | None
    handle: str | None
    display_name: str | None
    created_at: int | None  # epoch milliseconds
    text: str
    likes: int | None
    reposts: int | None


def read_highlights(store: Store, starts: Mapping[str, int], shown: Mapping[str, Any]) -> dict[str, Row]:
    """By event: document ids under POST_LISTS, and `links` and `domains` as [address, documents].

    `starts` has each event's start in epoch milliseconds. A stray from before it does not count as first.
    """
    events = [list(pair) for pair in starts.items()]
    limits = {"posts": _POSTS, "links": _LINKS, "shorteners": _SHORTENERS}
    rows = store.read("explore/commands/highlights", events=events, **limits, **shown)
    return {row.pop("id"): row for row in rows}


def read_replies(
    store: Store, ids: list[str], each: int, characters: int, shown: Mapping[str, Any]
) -> dict[str, list[Reply]]:
    """By document, its replies with the best first: those that drew most likes, reposts and answers."""
    rows = store.read("explore/commands/replies", ids=ids, each=each, characters=characters, **shown)
    return {row["id"]: _best_first([Reply(*reply) for reply in row["rows"]]) for row in rows}


def _best_first(replies: list[Reply]) -> list[Reply]:
    answers = Counter(reply.parent for reply in replies)

    def rank(reply: Reply) -> tuple[bool, int]:
        return bool(_COPY.search(reply.text)), -(reply.likes or 0) - (reply.reposts or 0) - answers[reply.id]

    return sorted(replies, key=rank)


def fair_share(sizes: list[int], budget: int) -> int:
    """The largest cap on each size that keeps their sum within the budget."""
    for done, size in enumerate(sorted(sizes)):
        if size * (len(sizes) - done) > budget:
            return budget // (len(sizes) - done)
        budget -= size
    return max(sizes, default=0)
