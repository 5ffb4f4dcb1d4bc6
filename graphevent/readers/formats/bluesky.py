"""Bluesky: post views, listRecords, Jetstream and repo.car. A record's id is its at:// address."""

import re
from collections.abc import Iterator
from itertools import islice

import libipld

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.formats.shape import Format, Record, Shape, at, having, objects, part
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source

_PATHS = """
    id: {,reason.}uri; stated: record.{createdAt,created_at}; uploaded_at: {,reason.}indexedAt
    author: {author,reason.by}.did; handle: {author,reason.by}.handle
    display_name: {author,reason.by}.{displayName,display_name}
    description: record.text; more_text: record.embed.{,media.}{external.{title,description},images.alt,alt}
    tags: record.{facets.features.tag,tags}; links: record.{facets.features,embed.{,media.}external}.uri
    picture: embed.{,media.}{images.fullsize,thumbnail}; blob: record.embed.{,media.}images.image.ref{.$link,}
    parent: record.reply.parent.uri; root: record.reply.root.uri; subject: record.subject.uri
    quoted: record.embed.record.{,record.}uri; reposts: repost{Count,_count}; likes: like{Count,_count}
    inner: post reply root parent thread posts feed replies records embed.record{,.record}
"""
_ADDRESS = re.compile(r"at://([^/]+)/app\.bsky\.feed\.(post|repost|like)/([^/]+)")
# The author's program writes createdAt, and some write the year 0 or 1970.
_PLAUSIBLE_TIME = re.compile(r"20[0-9]{2}-[0-9]{2}-[0-9]{2}T")
# A record's key is usually microseconds and a 10-bit clock id, in a base 32 of its own.
_TIMED_KEY = re.compile(r"3[i-z][2-7a-z]{11}")
_KEY_DIGITS = str.maketrans("234567abcdefghijklmnopqrstuvwxyz", "0123456789abcdefghijklmnopqrstuv")
_REPOSITORY_BYTES = 512 * limits.MEGABYTE


def _as_view(one: Record) -> Record:
    if "did" in one and "commit" in one:
        commit = part(one, "commit")
        uri = f"at://{one['did']}/{commit.get('collection')}/{commit.get('rkey')}"
        return commit | {"uri": uri, "indexedAt": one.get("time_us")}
    return one | {"record": one["value"]} if "value" in one else one


def _finish(post: Record, view: Record) -> None:
    if at(view, "account.status") == "deleted":
        post["deleted_author"] = view.get("did")
    if at(view, "reason.by"):
        post["repost_of"] = at(view, "post.uri")
    elif not (address := _ADDRESS.match(str(post.get("id")))):
        post["description"] = None
    elif view.get("operation") == "delete":
        post["deleted"] = post["id"]
    else:
        author, kind, key = address.groups()
        post.setdefault("author", author)
        post["url"] = f"https://bsky.app/profile/{author}/post/{key}"
        if kind != "post":
            post[f"{kind}_of"] = post.get("subject")
        elif part(view, "record"):
            post.setdefault("description", "")
        if "picture" not in post and (blob := post.get("blob")):
            blob = libipld.encode_cid(blob) if isinstance(blob, bytes) else blob
            post["picture"] = f"https://cdn.bsky.app/img/feed_fullsize/plain/{author}/{blob}@jpeg"
        # The stated time; else the one in the key, which every copy shares; else when it was seen.
        if _PLAUSIBLE_TIME.match(str(post.get("stated"))):
            post["uploaded_at"] = post["stated"]
        elif _TIMED_KEY.fullmatch(key):
            post["uploaded_at"] = int(key.translate(_KEY_DIGITS), 32) >> 10


_VIEW = Shape(_PATHS, _finish, _as_view)


def _knows_view(record: Record) -> bool:
    if str(record.get("uri")).startswith("at://") and (part(record, "record") or part(record, "value")):
        return True
    inner = (one for key in ("post", "thread", "posts", "feed", "records") for one in objects(record, key))
    return any(map(_knows_view, islice(inner, 1)))


def _is_repository(source: Source) -> bool:
    return source.starts_with(b"\x3a\xa2\x65roots")


def _read_repository(source: Source, sink: Sink) -> None:
    content = next(source.blocks(_REPOSITORY_BYTES + 1))
    if len(content) > _REPOSITORY_BYTES:
        raise InputError(f"{source.name} is over the limit of 512 MB for a repo.car. Load listRecords pages.")
    sink.begin(source.name, "record")
    try:
        for number, view in enumerate(_stored_records(content), 1):
            sink.at(number, 0)
            _VIEW.add(view, sink, {})
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{source.name} is cut off, or is not a repo.car. Download it again.") from None


def _stored_records(content: bytes) -> Iterator[Record]:
    """The records in the newest commit's tree, where each key leaves out what it shares with the last."""
    header, blocks = libipld.decode_car(content)
    commit = blocks[header["roots"][0]]
    waiting = [commit["data"]]
    while waiting:
        # Taking each node out ends any loop in a damaged tree.
        if link := waiting.pop():
            node, key = blocks.pop(link), b""
            waiting += [node["l"], *(entry["t"] for entry in node["e"])]
            for entry in node["e"]:
                key = key[: entry["p"]][: limits.ID_BYTES] + entry["k"]
                yield {"uri": f"at://{commit['did']}/{key.decode()}", "record": blocks[entry["v"]]}


_is_event = having("did {time_us,commit}")
FORMATS = (
    Format("bluesky", "bluesky", "plain", _VIEW.read, knows_record=_knows_view),
    Format("jetstream", "bluesky", "plain", _VIEW.read, knows_record=_is_event),
    Format("bluesky-repo", "bluesky", "plain", _read_repository, _is_repository),
)
