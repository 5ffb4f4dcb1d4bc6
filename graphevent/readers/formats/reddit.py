"""Reddit submissions and comments, from Pushshift-style dumps or from the API's listings."""

from typing import Any

import msgspec

from graphevent.readers.formats.base import Format, Id, Part, Scalar, items, records
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

_GONE = ("[deleted]", "[removed]")


class Thing(Part):
    id: Id | None = None
    author: str | None = None
    created_utc: Scalar = None
    title: str | None = None
    selftext: str | None = None
    body: str | None = None
    permalink: str | None = None
    parent_id: Id | None = None
    link_id: Id | None = None
    # The API wraps each thing as {kind, data}, and Pushshift's a page as {data: [...]}.
    data: "Thing | list[msgspec.Raw] | None" = None
    children: list[msgspec.Raw] | None = None
    kind: str | None = None
    replies: "Thing | str | list[msgspec.Raw] | None" = None


def _knows_record(record: dict[str, Any]) -> bool:
    if record.get("kind") in ("Listing", "t1", "t3"):
        return "data" in record
    if isinstance(page := record.get("data"), list) and page and isinstance(page[0], dict):
        record = page[0]
    has_words = "title" in record or "body" in record
    return (
        has_words and "created_utc" in record and bool({"subreddit", "selftext", "link_id"} & record.keys())
    )


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    for thing in records(source, Thing, sink):
        _thing(thing, sink)


def _comment_id(id: str) -> str:
    """Comments and submissions are numbered apart. Since 2007 no comment's number can be a submission's."""
    return id if len(id) > 7 or (len(id) == 7 and id >= "c") else f"t1_{id}"


def _reference(fullname: Id | None) -> str | None:
    if not isinstance(fullname, str):
        return None
    return _comment_id(fullname[3:]) if fullname.startswith("t1_") else fullname.removeprefix("t3_")


def _thing(thing: Thing, sink: Sink) -> None:
    if thing.kind == "more":
        sink.not_post()
    elif isinstance(thing.data, Thing):
        _thing(thing.data, sink)
    elif listed := thing.data or thing.children:
        for child in items(listed, Thing, sink):
            _thing(child, sink)
    elif thing.title is None and thing.body is None:
        sink.not_post()
    else:
        _post(thing, sink)
        if isinstance(thing.replies, Thing):
            _thing(thing.replies, sink)


def _post(post: Thing, sink: Sink) -> None:
    text = post.selftext if post.body is None else post.body
    root, link = _reference(post.link_id), post.permalink
    sink.document(
        post.id if post.body is None or post.id is None else _comment_id(str(post.id)),
        post.author,
        title=post.title,
        description=None if text in _GONE else text,
        # On Reddit # starts a heading.
        tags=(),
        uploaded_at=post.created_utc,
        url=f"https://www.reddit.com{link}" if link and link.startswith("/") else link,
        parent=_reference(post.parent_id) or root,
        root=root,
    )


FORMAT = Format("reddit", "reddit", Markup.ESCAPED, _read, knows_record=_knows_record)
