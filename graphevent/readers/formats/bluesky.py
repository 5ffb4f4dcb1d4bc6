"""Bluesky post views: singly, or in search results, feeds and threads. A post's id is its at:// address."""

import re
from typing import Any

import msgspec

from graphevent.readers.formats.base import Format, Part, Scalar, items, records
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

_POST_ADDRESS = re.compile(r"at://([^/]+)/app\.bsky\.feed\.post/([^/]+)")
# The author's program writes createdAt, and some write the year 0 or 1970.
_PLAUSIBLE_TIME = re.compile(r"20[0-9]{2}-[0-9]{2}-[0-9]{2}T")
# A record's key is usually microseconds and a 10-bit clock id, in a base 32 of its own.
_TIMED_KEY = re.compile(r"/(3[i-z][2-7a-z]{11})$")
_KEY_DIGITS = str.maketrans("234567abcdefghijklmnopqrstuvwxyz", "0123456789abcdefghijklmnopqrstuv")


class Reference(Part):
    uri: str | None = None


class ReplyTo(Part):
    parent: Reference | None = None
    root: Reference | None = None


class Feature(Part):
    tag: Scalar = None


class Facet(Part):
    features: list[Feature] | None = None


class Post(Part, rename="camel"):
    text: str | None = None
    created_at: Scalar = None
    reply: ReplyTo | None = None
    facets: list[Facet] | None = None
    tags: list[str] | None = None
    # What a repost or a like points to. A follow has a string here.
    subject: Reference | str | None = None


class Actor(Part):
    did: str | None = None


class Reason(Reference, rename="camel"):
    by: Actor | None = None
    indexed_at: Scalar = None


class View(Reference, rename="camel"):
    """A post view, or anything that holds them: a page, a feed item, its `reply`, a node of a thread."""

    author: Actor | None = None
    record: Post | None = None
    indexed_at: Scalar = None
    reason: Reason | None = None
    post: "View | None" = None
    reply: "View | None" = None
    root: "View | None" = None
    parent: "View | None" = None
    thread: "View | None" = None
    posts: list[msgspec.Raw] | None = None
    feed: list[msgspec.Raw] | None = None
    replies: list[msgspec.Raw] | None = None


def _knows_record(record: dict[str, Any]) -> bool:
    if str(record.get("uri")).startswith("at://") and isinstance(record.get("record"), dict):
        return True
    inner = next((record[key] for key in ("post", "thread", "posts", "feed") if record.get(key)), None)
    inner = inner[0] if isinstance(inner, list) else inner
    return isinstance(inner, dict) and _knows_record(inner)


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    for view in records(source, View, sink):
        _view(view, sink)


def _view(view: View, sink: Sink) -> None:
    held = [inner for inner in (view.post, view.reply, view.root, view.parent, view.thread) if inner]
    listed = view.posts or view.feed or view.replies
    if view.record:
        add_post(view.uri, view.author.did if view.author else None, view.record, view.indexed_at, sink)
    elif not held and not listed:
        sink.not_post()
    if view.post and view.reason and view.reason.by:
        sink.comment(view.reason.uri, view.post.uri, view.reason.by.did, "repost", view.reason.indexed_at)
    for inner in (*held, *items(listed, View, sink)) if listed else held:
        _view(inner, sink)


def time_of(uri: str | None, post: Post, seen_at: Scalar) -> Scalar:
    """The stated time; else the one in the record's key, which every copy shares; else when it was seen."""
    if _PLAUSIBLE_TIME.match(str(post.created_at)):
        return post.created_at
    if key := _TIMED_KEY.search(uri or ""):
        return int(key[1].translate(_KEY_DIGITS), 32) >> 10
    return seen_at


def add_post(uri: str | None, author: str | None, post: Post, seen_at: Scalar, sink: Sink) -> None:
    tags = [
        str(feature.tag) for facet in post.facets or () for feature in facet.features or () if feature.tag
    ]
    address, reply = _POST_ADDRESS.match(uri or ""), post.reply
    sink.document(
        uri,
        author,
        description=post.text,
        tags=[*tags, *(post.tags or ())] or None,
        uploaded_at=time_of(uri, post, seen_at),
        url=f"https://bsky.app/profile/{address[1]}/post/{address[2]}" if address else None,
        parent=reply.parent.uri if reply and reply.parent else None,
        root=reply.root.uri if reply and reply.root else None,
    )


FORMAT = Format("bluesky", "bluesky", Markup.PLAIN, _read, knows_record=_knows_record)
