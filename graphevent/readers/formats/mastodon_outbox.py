"""outbox.json from a Mastodon account archive: ActivityPub activities that create or boost a status."""

from typing import Any

from graphevent.readers.containers import json_values
from graphevent.readers.formats.base import Format, Part, Scalar, records
from graphevent.readers.formats.mastodon import DIRECT_NOTE, address
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

_COMMENT_KINDS = {"Announce": "repost", "Like": "favourite"}


class Tag(Part):
    type: str | None = None
    name: str | None = None


class Addressed(Part):
    id: str | None = None
    published: Scalar = None
    to: list[str] | str | None = None
    cc: list[str] | str | None = None


class Note(Addressed, rename="camel"):
    in_reply_to: str | None = None
    attributed_to: str | None = None
    summary: str | None = None
    content: str | None = None
    url: str | None = None
    tag: list[Tag] | None = None


class Activity(Addressed):
    type: str | None = None
    actor: str | None = None
    object: Note | str | None = None


def _items_at(source: Source) -> str | None:
    return "orderedItems" if "orderedItems" in json_values.lists(source) else None


def _knows_file(source: Source) -> bool:
    return b'"orderedItems"' in source.head and _items_at(source) is not None


def _knows_record(record: dict[str, Any]) -> bool:
    return record.get("type") in ("Create", "Announce") and "object" in record


def _is_direct(part: Addressed) -> bool:
    audience = [
        one for field in (part.to, part.cc) for one in ([field] if isinstance(field, str) else field or ())
    ]
    return part.to is not None and not any(one.endswith(("Public", "/followers")) for one in audience)


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    for activity in records(source, Activity, sink, _items_at(source)):
        note = activity.object
        if _is_direct(activity) or (isinstance(note, Note) and _is_direct(note)):
            sink.note(DIRECT_NOTE)
            sink.not_post()
        elif kind := _COMMENT_KINDS.get(activity.type or ""):
            target = note.id if isinstance(note, Note) else note
            sink.comment(
                activity.id, target, address(activity.actor) or activity.actor, kind, activity.published
            )
        elif activity.type == "Create" and isinstance(note, Note):
            actor = note.attributed_to or activity.actor
            sink.document(
                note.id,
                address(actor) or actor,
                title=note.summary,
                description=note.content,
                tags=[tag.name.lstrip("#") for tag in note.tag or () if tag.type == "Hashtag" and tag.name]
                or None,
                uploaded_at=note.published or activity.published,
                url=note.url,
                parent=note.in_reply_to,
            )
        else:
            sink.not_post()


FORMAT = Format("mastodon-outbox", "mastodon", Markup.HTML, _read, _knows_file, _knows_record)
