"""Mastodon: the API's statuses and streams, and ActivityPub activities as in an archive's outbox.json."""

import re
from contextlib import suppress

from graphevent.readers.containers import json_values
from graphevent.readers.formats.shape import Format, Record, Shape, at, beside, having, objects, part
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source

_STATUS_PATHS = """
    id: id; same_as: uri; url: url uri; uploaded_at: created_at; visibility: visibility; deleted: deleted
    profile: account.url; author: account.{acct,id}; handle: account.acct; display_name: account.display_name
    description: content; more_text: card.{title,description} media_attachments.description
    title: spoiler_text; tags: tags.name; links: card.url; picture: media_attachments.{preview_url,url}
    parent: in_reply_to_id; quoted: quote.{quoted_status.id,quoted_status_id,id} quote_id
    repost_of: reblog.id; reposts: reblogs_count; likes: favourites_count
    inner: ancestors descendants statuses reblog quote{,.quoted_status} status last_status
"""
_ACTIVITY_PATHS = """
    target: object{.id,}; url: object.{url,id}; uploaded_at: object.published published; inner: orderedItems
    profile: object.attributedTo actor; author: object.attributedTo actor
    title: object.summary; description: object.content; more_text: object.attachment.name
    picture: object.attachment.url; parent: object.inReplyTo; quoted: object.quote{,Uri,Url}
    reposts: object.shares.totalItems; likes: object.likes.totalItems
"""
# How a stream over HTTP begins: with a heartbeat or an event.
SERVER_SENT = re.compile(rb"\s*(?::|event:)")
_PROFILE = re.compile(r"https?://([^/]+)/(?:@|users/)([^/@]+)/?$")
_LINK = re.compile(r'<a (?![^<>]*(?:class="[^"<>]{0,99}(?:mention|hashtag)|rel="tag))[^<>]*?href="([^"<>]+)"')


def _address(profile: object) -> str | None:
    """user@server, which is the same whichever server the status was fetched from."""
    return f"{found[2]}@{found[1]}" if (found := _PROFILE.match(str(profile))) else None


def _finish(post: Record, status: Record) -> None:
    if "unreadable" in status:
        post["fault"] = "it is cut off, or is not a valid JSON object"
    if address := _address(post.get("profile")):
        post["author"] = post["handle"] = address
    post["links"] = [*_LINK.findall(str(post.get("description"))), *post.get("links", ())]
    post["mentions"] = [_address(one.get("url")) or one.get("acct") for one in objects(status, "mentions")]


def _from_stream(record: Record) -> Record:
    """A stream sends an event's name, with a deleted id or with JSON as text."""
    if "event" not in record or "payload" not in record:
        return record
    if record["event"] == "delete":
        return {"deleted": record["payload"]}
    with suppress(ValueError, RecursionError):
        return part(record, "payload") or dict(json_values.decode(str(record["payload"]).encode()))
    return {"unreadable": record["payload"]} if str(record["payload"]).startswith("{") else {}


def _finish_activity(post: Record, activity: Record) -> None:
    note, kind, actor = part(activity, "object"), activity.get("type"), activity.get("actor")
    _finish(post, {})
    for addressed in (one for one in (activity, note) if one.get("to") is not None):
        audience = f"{addressed['to']} {addressed.get('cc')} "
        if not re.search(r"Public[' ]", audience) and post.get("visibility") != "direct":
            post["visibility"] = "private" if re.search(r"/followers[' ]", audience) else "direct"
    tags = [(tag.get("type"), str(tag.get("name", "")), tag.get("href")) for tag in objects(note, "tag")]
    post["tags"] = [name.lstrip("#") for type, name, _ in tags if type == "Hashtag"] or None
    post["mentions"] = [_address(profile) or name for type, name, profile in tags if type == "Mention"]
    target = post["same_as"] = post["id"] = post.get("target")
    if kind in ("Create", "Update") and note and "inbox" not in note:
        post["is_note"] = True
    elif kind in ("Announce", "Like"):
        post |= {"id": activity.get("id"), "same_as": None, "uploaded_at": activity.get("published")}
        post |= {"author": _address(actor) or actor, "handle": _address(actor)}
        post["repost_of" if kind == "Announce" else "like_of"] = target
    elif kind == "Delete" and target == actor:
        post["deleted_author"] = post.get("author")
    elif kind == "Delete" or (kind == "Undo" and note.get("type") in (None, "Announce", "Like")):
        post["deleted"] = target


_STATUS = Shape(_STATUS_PATHS, _finish, _from_stream)
_ACTIVITY = Shape(_ACTIVITY_PATHS, _finish_activity, needs="is_note")
_knows_status = having(
    "{content created_at account.{id,acct,url},ancestors descendants,statuses.account statuses.content}",
    "{status.account status.content,last_status.account,event={update,status.update,delete} payload}",
)
_knows_activity = having("type={Create,Update,Announce,Delete,Undo} object")


def _is_event_stream(source: Source) -> bool:
    # Some lines of a stream may begin with a bad one.
    before = rb"(?::.*\n|\n)*" if source.lines_before is None else rb"(?:.*\n)*?"
    return bool(re.match(before + rb"event: ?[\w.]+\ndata:", source.head))


def _read_event_stream(source: Source, sink: Sink) -> None:
    sink.begin(source.name, "line")
    lines = (line for text in source.parts(b"\n") for line in text.removesuffix(b"\n").split(b"\n"))
    event = ""
    for number, line in enumerate(lines, 1):
        sink.at(number, len(line))
        field, _, value = line.decode("utf-8", "replace").partition(":")
        if field == "data":
            _STATUS.add({"event": event, "payload": value.strip()}, sink, {})
        elif field.strip() not in ("", "event", "id", "retry"):
            sink.reject("it is no line of an event stream", line)
        event = value.strip() if field == "event" else ""


def _read_statuses(source: Source, sink: Sink) -> None:
    if _is_event_stream(source):
        _read_event_stream(source, sink)
    else:
        _STATUS.read(source, sink)


def _is_outbox(source: Source) -> bool:
    return b'"orderedItems"' in source.head and "orderedItems" in json_values.lists(source)


def _read_activities(source: Source, sink: Sink) -> None:
    sink.secret = re.compile(r"(?s)\A(?!.*#Public)")
    name = at(next(beside(source, "actor.json"), {}), "name")
    _ACTIVITY.read(source, sink, under="orderedItems" if _is_outbox(source) else None, display_name=name)


FORMATS = (
    Format("mastodon", "mastodon", "html", _read_statuses, _is_event_stream, _knows_status),
    Format("mastodon-outbox", "mastodon", "html", _read_activities, _is_outbox, _knows_activity),
)
