"""A Flickr account export: photo_ID.json for each photo, and the owner's comments and favourites."""

import re
from typing import Any

import msgspec

from graphevent.readers.formats.base import Format, Id, Part, Scalar, companion_records, items, records
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

_ALIAS = re.compile(r"/(?:photos|people)/([^/]+)")


class Geo(Part):
    latitude: Scalar = None
    longitude: Scalar = None


class Tag(Part):
    tag: str | int = ""


class Comment(Part):
    id: Id | None = None
    user: str | None = None
    date: Scalar = None
    comment: Scalar = None


class Entry(Part):
    """A photo, or something that the owner left on another's photo."""

    id: Id | None = None
    name: Scalar = None
    description: Scalar = None
    date_taken: Scalar = None
    date_imported: Scalar = None
    photopage: str | None = None
    geo: list[Geo] | Geo | None = None
    tags: list[Tag] | None = None
    comments: list[msgspec.Raw] | None = None
    faves: list[msgspec.Raw] | None = None
    photo_id: Id | None = None
    comment_id: Id | None = None
    comment: Scalar = None
    date: Scalar = None
    created: Scalar = None


def _knows_record(record: dict[str, Any]) -> bool:
    keys = record.keys()
    if "date_imported" in keys or {"nsid", "join_date"} <= keys or keys == {"albums"}:
        return True
    if len(keys) == 1 and isinstance(listed := record.get("faves") or record.get("comments"), list):
        return isinstance(listed[0], dict) and {"photo_id", "photo_url"} <= listed[0].keys()
    return {"photo_id", "photo_url", "comment"} <= keys and not {"author", "user"} & keys


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    profiles = list(companion_records(source, "account_profile.json"))
    owners = {
        str(profile.get("path_alias")): str(profile["nsid"]) for profile in profiles if profile.get("nsid")
    }
    owner = next(iter(owners.values())) if len(owners) == 1 else None
    for entry in records(source, Entry, sink):
        if entry.id is not None and (entry.date_imported or entry.date_taken or entry.photopage):
            alias = found[1] if (found := _ALIAS.search(entry.photopage or "")) else None
            _photo(entry, owners.get(alias or "") or owner or alias, sink)
        elif entry.faves is not None:
            for fave in items(entry.faves, Entry, sink):
                sink.comment(None, fave.photo_id, owner, "favourite", fave.date or fave.created)
        elif entry.comments or entry.photo_id is not None:
            for own in items(entry.comments, Entry, sink) if entry.comments else [entry]:
                sink.comment(
                    own.comment_id, own.photo_id, owner, "reply", own.date or own.created, own.comment
                )
        else:
            sink.not_post()


def _photo(photo: Entry, owner: str | None, sink: Sink) -> None:
    geo = photo.geo if isinstance(photo.geo, Geo) else next(iter(photo.geo or ()), Geo())
    sink.document(
        photo.id,
        owner,
        title=photo.name,
        description=photo.description,
        tags=[str(tag.tag) for tag in photo.tags or ()],
        taken_at=photo.date_taken,
        uploaded_at=photo.date_imported,
        latitude=_degrees(geo.latitude),
        longitude=_degrees(geo.longitude),
        url=photo.photopage,
    )
    for comment in items(photo.comments or (), Comment, sink):
        sink.comment(comment.id, photo.id, comment.user, "reply", comment.date, comment.comment)


def _degrees(value: Scalar) -> Scalar:
    """Whole numbers are millionths of a degree."""
    return int(str(value)) / 1e6 if re.fullmatch(r"-?[0-9]{1,12}", str(value)) else value


FORMAT = Format("flickr-export", "flickr", Markup.HTML, _read, knows_record=_knows_record)
