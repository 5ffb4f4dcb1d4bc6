"""Mastodon API statuses: singly, in timelines and search results, or as a thread's context."""

import re
from typing import Any

import msgspec

from graphevent.readers.formats.base import Format, Id, Part, Scalar, items, records
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

DIRECT_NOTE = "Direct messages are not loaded; they count as not posts."
_PROFILE = re.compile(r"https?://([^/]+)/(?:@|users/)([^/@]+)/?$")


class Account(Part):
    id: Id | None = None
    acct: str | None = None
    url: str | None = None


class Tag(Part):
    name: str = ""


class Status(Part):
    id: Id | None = None
    created_at: Scalar = None
    in_reply_to_id: Id | None = None
    account: Account | None = None
    content: str | None = None
    spoiler_text: str | None = None
    visibility: str | None = None
    tags: list[Tag] | None = None
    url: str | None = None
    reblog: "Status | None" = None
    ancestors: list[msgspec.Raw] | None = None
    descendants: list[msgspec.Raw] | None = None
    statuses: list[msgspec.Raw] | None = None


def _knows_record(record: dict[str, Any]) -> bool:
    if isinstance(found := record.get("statuses"), list) and found and isinstance(found[0], dict):
        record = found[0]
    return {"ancestors", "descendants"} <= record.keys() or (
        {"content", "created_at"} <= record.keys() and isinstance(record.get("account"), dict)
    )


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    for record in records(source, Status, sink):
        listed = [*(record.ancestors or ()), *(record.descendants or ()), *(record.statuses or ())]
        for status in items(listed, Status, sink) if listed else [record]:
            _status(status, sink)


def address(profile_url: str | None) -> str | None:
    """user@server, which is the same whichever server the status was fetched from."""
    return f"{found[2]}@{found[1]}" if (found := _PROFILE.match(profile_url or "")) else None


def _status(status: Status, sink: Sink) -> None:
    account = status.account or Account()
    author = address(account.url) or account.acct or account.id
    if status.visibility == "direct":
        sink.note(DIRECT_NOTE)
        sink.not_post()
    elif status.reblog:
        sink.comment(status.id, status.reblog.id, author, "repost", status.created_at)
        _status(status.reblog, sink)
    elif status.content is None:
        sink.not_post()
    else:
        sink.document(
            status.id,
            author,
            title=status.spoiler_text,
            description=status.content,
            tags=[tag.name for tag in status.tags] if status.tags else None,
            uploaded_at=status.created_at,
            url=status.url,
            parent=status.in_reply_to_id,
        )


FORMAT = Format("mastodon", "mastodon", Markup.HTML, _read, knows_record=_knows_record)
