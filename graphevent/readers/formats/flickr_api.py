"""Flickr API responses, in JSON or XML: lists of photos, getInfo, comments.getList and getFavorites."""

from typing import Any
from xml.etree.ElementTree import Element

import msgspec

from graphevent.readers.containers import xml_elements
from graphevent.readers.formats.base import Format, Id, Part, Scalar, items, records
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

_LISTS = {"photo", "comment", "person", "tag"}


class Content(Part, rename={"text": "_content"}):
    text: Scalar = None
    raw: Scalar = None


class Tags(Part):
    tag: tuple[Content, ...] = ()


class Person(Part):
    nsid: str | None = None
    favedate: Scalar = None


class Dates(Part):
    posted: Scalar = None
    taken: Scalar = None
    takenunknown: Scalar = None
    takengranularity: Scalar = None


class Location(Part):
    latitude: Scalar = None
    longitude: Scalar = None


class Photo(Location):
    id: Id | None = None
    owner: str | Person | None = None
    title: Content | Scalar = None
    description: Content | Scalar = None
    tags: Tags | str | int | None = None
    machine_tags: str | None = None
    dateupload: Scalar = None
    datetaken: Scalar = None
    datetakenunknown: Scalar = None
    datetakengranularity: Scalar = None
    dates: Dates | None = None
    location: Location | None = None
    # Only in photos.getFavorites.
    person: list[Person] | None = None


class Comment(Content):
    id: Id | None = None
    author: str | None = None
    datecreate: Scalar = None


class Page(Part):
    photo: tuple[msgspec.Raw, ...] = ()
    comment: tuple[msgspec.Raw, ...] = ()
    photo_id: Id | None = None
    owner: str | None = None


class Response(Photo):
    """A response, or one photo from a response that a collector has saved on its own."""

    photos: Page | None = None
    photoset: Page | None = None
    comments: Page | None = None
    photo: Photo | None = None


def _knows_record(record: dict[str, Any]) -> bool:
    if record.get("stat") in ("ok", "fail") or {"secret", "server", "id"} <= record.keys():
        return True
    pages = (record.get(key) for key in ("photos", "photoset", "comments"))
    return any(isinstance(page, dict) and ("photo" in page or "photo_id" in page) for page in pages)


def _is_xml(source: Source) -> bool:
    return xml_elements.root_name(source) == "rsp"


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    if _is_xml(source):
        sink.begin(source.name, "element")
        as_json = (msgspec.json.encode(_as_json(root)) for root in xml_elements.elements(source, "rsp", sink))
        responses = items(map(msgspec.Raw, as_json), Response, sink)
    else:
        responses = records(source, Response, sink)
    for response in responses:
        if page := response.photos or response.photoset:
            for photo in items(page.photo, Photo, sink):
                _photo(photo, page.owner, sink)
        elif response.id is not None or response.photo:
            _photo(response.photo or response, None, sink)
        elif page := response.comments:
            for comment in items(page.comment, Comment, sink):
                sink.comment(
                    comment.id, page.photo_id, comment.author, "reply", comment.datecreate, comment.text
                )
        else:
            sink.not_post()


def _as_json(element: Element) -> dict[str, Any]:
    """An element as Flickr itself translates it."""
    value: dict[str, Any] = {**element.attrib, "_content": element.text}
    for child in element:
        if child.tag in _LISTS and element.tag != "rsp" and child.tag not in element.attrib:
            value.setdefault(child.tag, []).append(_as_json(child))
        else:
            value[child.tag] = _as_json(child)
    return value


def _text(value: Content | Scalar) -> Scalar:
    return value.text if isinstance(value, Content) else value


def _photo(photo: Photo, page_owner: str | None, sink: Sink) -> None:
    if photo.person is not None:
        for person in photo.person:
            sink.comment(None, photo.id, person.nsid, "favourite", person.favedate)
        return
    owner = photo.owner.nsid if isinstance(photo.owner, Person) else photo.owner or page_owner
    dates = photo.dates or Dates(
        photo.dateupload, photo.datetaken, photo.datetakenunknown, photo.datetakengranularity
    )
    if dates.posted is None and dates.taken is None:
        sink.reject(
            "it has no time: request it with extras=date_upload,date_taken", msgspec.json.encode(photo.id)
        )
        return
    # An unknown time taken is given as the upload time, and a month or a year as its first day.
    is_exact = dates.takenunknown in (None, 0, "0", "") and dates.takengranularity in (None, 0, "0", "")
    if isinstance(photo.tags, Tags):
        tags = [str(tag.raw or tag.text or "") for tag in photo.tags.tag]
    else:
        tags = str(photo.tags or "").split()
    place = photo.location or photo
    sink.document(
        photo.id,
        owner,
        title=_text(photo.title),
        description=_text(photo.description),
        tags=tags,
        machine_tags=photo.machine_tags,
        taken_at=dates.taken if is_exact or dates.posted is None else None,
        uploaded_at=dates.posted,
        latitude=place.latitude,
        longitude=place.longitude,
        url=f"https://www.flickr.com/photos/{owner}/{photo.id}/" if owner else None,
    )


FORMAT = Format("flickr-api", "flickr", Markup.HTML, _read, knows_file=_is_xml, knows_record=_knows_record)
