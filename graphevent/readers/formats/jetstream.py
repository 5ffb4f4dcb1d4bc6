"""Bluesky's Jetstream: commits that create posts, reposts and likes, among events that are no posts."""

from typing import Any

from graphevent.readers.formats.base import Format, Part, records
from graphevent.readers.formats.bluesky import Post, Reference, add_post, time_of
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

_COMMENT_KINDS = {"app.bsky.feed.repost": "repost", "app.bsky.feed.like": "favourite"}


class Commit(Part):
    collection: str = ""
    rkey: str = ""
    # Absent when the commit is a deletion.
    record: Post | None = None


class Event(Part):
    did: str
    time_us: int | None = None
    commit: Commit | None = None


def _knows_record(record: dict[str, Any]) -> bool:
    return "did" in record and ("time_us" in record or "commit" in record)


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    for event in records(source, Event, sink):
        commit = event.commit
        if commit is None or commit.record is None:
            sink.not_post()
            continue
        uri, record = f"at://{event.did}/{commit.collection}/{commit.rkey}", commit.record
        if commit.collection == "app.bsky.feed.post":
            add_post(uri, event.did, record, event.time_us, sink)
        elif commit.collection in _COMMENT_KINDS and isinstance(record.subject, Reference):
            kind = _COMMENT_KINDS[commit.collection]
            sink.comment(uri, record.subject.uri, event.did, kind, time_of(uri, record, event.time_us))
        else:
            sink.not_post()


FORMAT = Format("jetstream", "bluesky", Markup.PLAIN, _read, knows_record=_knows_record)
