"""Flickr: API responses in JSON or XML, an account export, and MediaEval's Social Event Detection XML."""

import re
from xml.etree.ElementTree import Element

from graphevent.readers.containers import xml_elements
from graphevent.readers.formats.base import Format
from graphevent.readers.formats.shape import Record, Shape, beside, having, objects
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

_RESPONSE_PATHS = """
    id: id; author: owner{.nsid,} author nsid; private: {,visibility.}ispublic; likes: count_faves
    handle: pathalias {,owner.}path_alias owner.username ownername authorname username
    display_name: {owner.,}realname ownername owner.username authorname
    title: title{._content,}; description: description{._content,} _content
    words: tags; machine_tags: machine_tags; uploaded_at: dates.posted dateupload datecreate favedate
    taken_at: {dates.,date}taken; unknown: {dates.,date}takenunknown; coarse: {dates.,date}takengranularity
    latitude: {location.,}latitude; longitude: {location.,}longitude
    inner: photos photoset photo comments comment person
"""
_EXPORT_PATHS = """
    id: id comment_id; author: user; visibility: privacy; url: photopage; picture: original
    title: name; description: description comment; tags: tags.tag; inner: comments faves; likes: count_faves
    taken_at: date_taken; uploaded_at: date_imported date created
    latitude: geo.latitude; longitude: geo.longitude
"""
_SED_PATHS = """
    id: id; author: username; handle: username; title: title; description: description; url: photo_url
    taken_at: datetaken; uploaded_at: dateuploaded; latitude: latitude; longitude: longitude
"""
_ALIAS = re.compile(r"/(?:photos|people)/([^/]+)")
_UNSET = (None, 0, "0", "")


def _finish_response(post: Record, record: Record) -> None:
    if "person" in record:
        post["shared"] = {"like_of": post.pop("id", None)}
    elif "id" not in post:
        post["shared"] = {"author": post.get("author"), "comment_on": record.get("photo_id")}
    elif not post.get("comment_on"):
        post |= {"private": [flag in _UNSET for flag in post.get("private", ())], "inner": ()}
        if "uploaded_at" not in post and "taken_at" not in post:
            post["fault"] = "it has no time: request it with extras=date_upload,date_taken"
        # An unknown time taken is given as the upload time, and a month or a year as its first day.
        if "uploaded_at" in post and not (post.get("unknown") in _UNSET and post.get("coarse") in _UNSET):
            post["taken_at"] = None
        tags = [tag.get("raw") or tag.get("_content") for tag in objects(record, "tags.tag")]
        post["tags"] = tags or str(post.get("words", "")).split()
        if post.get("author"):
            post["url"] = f"https://www.flickr.com/photos/{post['author']}/{post['id']}/"
        if "secret" in record and "server" in record:
            post["picture"] = "https://live.staticflickr.com/{server}/{id}_{secret}.jpg".format_map(record)


def _knows_response(record: Record) -> bool:
    return record.get("stat") in ("ok", "fail") or _is_page(record)


def _as_json(element: Element) -> Record:
    """An element much as Flickr itself translates it."""
    value: Record = {**element.attrib, "_content": element.text}
    for child in element:
        if child.tag in ("photo", "comment", "person", "tag") and child.tag not in element.attrib:
            value.setdefault(child.tag, []).append(_as_json(child))
        else:
            value[child.tag] = _as_json(child)
    return value


def _is_xml(source: Source) -> bool:
    return xml_elements.root_name(source) == "rsp"


def _read_responses(source: Source, sink: Sink, options: object) -> None:
    if _is_xml(source):
        sink.begin(source.name, "element")
        for root in xml_elements.elements(source, "rsp", sink):
            _RESPONSE.add(_as_json(root), sink, {})
    else:
        _RESPONSE.read(source, sink)


def _finish_entry(post: Record, entry: Record) -> None:
    """A photo, a comment on it, or something that the owner left on another's photo."""
    alias = found[1] if (found := _ALIAS.search(str(post.get("url")))) else None
    owners = post.get("owners", {})
    if "user" not in entry:
        post |= owners.get(alias) or (next(iter(owners.values())) if len(owners) == 1 else {"author": alias})
    if "photo_id" in entry:
        post["comment_on" if "comment" in entry else "like_of"] = entry["photo_id"]
    elif not post.get("comment_on"):
        if not entry.keys() & {"date_imported", "date_taken", "photopage"}:
            post["id"] = None
        elif "id" in post:
            post["shared"] = {"comment_on": post["id"], "visibility": post.get("visibility")}
    post.setdefault("tags", [])
    for field in ("latitude", "longitude"):
        # Whole numbers are millionths of a degree.
        if re.fullmatch(r"-?[0-9]{1,12}", str(post.get(field))):
            post[field] = int(post[field]) / 1e6


_RESPONSE = Shape(_RESPONSE_PATHS, _finish_response, needs="id")
_ENTRY = Shape(_EXPORT_PATHS, _finish_entry, needs="id")
_SED = Shape(_SED_PATHS)
_PROFILE = Shape("author: nsid; handle: path_alias screen_name; display_name: real_name screen_name")
_is_page = having("secret server id", "{photos,photoset}.photo", "comments.photo_id")
_is_entry = having("nsid join_date", "faves.photo_id faves.photo_url", "comments.photo_id comments.photo_url")


def _knows_entry(record: Record) -> bool:
    is_comment = {"photo_id", "photo_url", "comment"} <= record.keys()
    return (
        "date_imported" in record
        or _is_entry(record)
        or (is_comment and not {"author", "user"} & record.keys())
    )


def _read_export(source: Source, sink: Sink, options: object) -> None:
    profiles = (one for one in beside(source, "account_profile.json") if one.get("nsid"))
    _ENTRY.read(source, sink, owners={str(one.get("path_alias")): _PROFILE.fields(one) for one in profiles})


def _is_sed(source: Source) -> bool:
    root = xml_elements.root_name(source)
    return root in ("photos", "photo") or (root not in (None, "rsp", "html") and b"<photo " in source.head)


def _read_sed(source: Source, sink: Sink, options: object) -> None:
    sink.begin(source.name, "element")
    for photo in xml_elements.elements(source, "photo", sink):
        post: Record = {key.lower(): value for key, value in photo.items()}
        for child in photo:
            post |= (
                child.attrib if child.tag == "location" else {child.tag.lower(): "".join(child.itertext())}
            )
        sink.put(sink.documents, _SED.fields(post) | {"tags": [tag.text for tag in photo.iter("tag")]})


FORMATS = (
    Format("flickr-api", "flickr", Markup.HTML, _read_responses, _is_xml, _knows_response),
    Format("flickr-export", "flickr", Markup.HTML, _read_export, knows_record=_knows_entry),
    Format("sed", "flickr", Markup.HTML, _read_sed, _is_sed),
)
