"""Flickr: API responses, an account export, YFCC100M, and MediaEval's Social Event Detection XML."""

import re
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import polars as pl

from graphevent.readers.containers import delimited, xml_elements
from graphevent.readers.containers.table import ROW
from graphevent.readers.formats.shape import Format, Record, Shape, beside, having, objects
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.cells import LIST_MARK, rewrite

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
# YFCC100M has no header, and may have a line number and a hash too. Underscores are columns that we skip.
_YFCC = """id author display_name taken_at uploaded_at _ title description tags machine_tags
    longitude latitude _ url picture _ _ _ _ _ _ _ _""".split()  # noqa: SIM905
_LAYOUTS = {23: _YFCC, 25: ["_", "id", "_", *_YFCC[1:]]}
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


def _read_responses(source: Source, sink: Sink) -> None:
    if _is_xml(source):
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
_knows_response = having(
    "stat=ok", "stat=fail", "secret server id", "{photos,photoset}.photo", "comments.photo_id"
)
_knows_entry = having(
    "{date_imported,nsid join_date,photo_id photo_url comment !author !user}",
    "{faves.photo_id faves.photo_url,comments.photo_id comments.photo_url}",
)


def _read_export(source: Source, sink: Sink) -> None:
    profiles = (one for one in beside(source, "account_profile.json") if one.get("nsid"))
    _ENTRY.read(source, sink, owners={str(one.get("path_alias")): _PROFILE.fields(one) for one in profiles})


def _is_sed(source: Source) -> bool:
    root = xml_elements.root_name(source)
    return root in ("photos", "photo") or (root not in (None, "rsp", "html") and b"<photo " in source.head)


def _read_sed(source: Source, sink: Sink) -> None:
    for photo in xml_elements.elements(source, "photo", sink):
        post: Record = {key.lower(): value for key, value in photo.items()}
        for child in photo:
            post |= (
                child.items() if child.tag == "location" else {child.tag.lower(): "".join(child.itertext())}
            )
        sink.put(sink.documents, _SED.fields(post) | {"tags": [tag.text for tag in photo.iter("tag")]})


def _yfcc_width(source: Source) -> int | None:
    lines = (line.split(b"\t") for line in source.head.split(b"\n", 20)[:20])
    fitting = (cells for cells in lines if len(cells) in _LAYOUTS and cells[0].isdigit())
    return next((len(one) for one in fitting if b"@N" in one[_LAYOUTS[len(one)].index("author")]), None)


def _is_yfcc(source: Source) -> bool:
    # A table of the same width that has a header is read by its column names.
    return _yfcc_width(source) is not None and not re.match(rb"\s*[A-Za-z]", source.head)


def _read_yfcc(source: Source, sink: Sink) -> None:
    table = delimited.headless(source, _LAYOUTS[_yfcc_width(source) or 23], "\t")
    nowhere = pl.all_horizontal(pl.col("latitude", "longitude").cast(pl.Float64, strict=False) == -1)
    for rows in table.read([field for field in _YFCC if field != "_"], sink):
        # Commas inside a tag are encoded, so the tags are split first.
        rows = rows.with_columns(tags=LIST_MARK + rows["tags"].fill_null("").str.replace_all(",", LIST_MARK))
        for field in ("display_name", "title", "description", "tags", "machine_tags"):
            words = rows[field].str.replace_all("+", " ", literal=True)
            words = rewrite(words, words.str.contains("%"), lambda cells: pl.Series([*map(unquote, cells)]))
            rows = rows.with_columns(words)
        rows = rows.with_columns(latitude=pl.when(nowhere).then(None).otherwise("latitude"))
        sink.add(sink.documents, rows.rename({ROW: "row"}))


FORMATS = (
    Format("yfcc100m", "flickr", "html", _read_yfcc, _is_yfcc),
    Format("flickr-api", "flickr", "html", _read_responses, _is_xml, _knows_response),
    Format("flickr-export", "flickr", "html", _read_export, knows_record=_knows_entry),
    Format("sed", "flickr", "html", _read_sed, _is_sed),
)
