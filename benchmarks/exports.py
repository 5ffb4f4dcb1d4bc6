"""The same synthetic posts written in every format, shaped as each platform documents it."""

import csv
import io
import json
import random
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote_plus

import libipld
import polars as pl


class Post(NamedTuple):
    id: str
    author: str
    text: str
    tag: str
    seconds: int

    def time(self, layout: str = "%Y-%m-%dT%H:%M:%S.000Z") -> str:
        return datetime.fromtimestamp(self.seconds, UTC).strftime(layout)


Posts = Sequence[Post]
_PLAIN_TIME, _TWITTER_TIME = "%Y-%m-%d %H:%M:%S", "%a %b %d %H:%M:%S +0000 %Y"
_LINK = "https://example.org/media/0123456789abcdef/original.jpg"


def posts(count: int, seed: int = 0) -> list[Post]:
    draw = random.Random(seed)
    words = ["".join(draw.choices("abcdefghijklmnopqrstuvwxyz", k=draw.randint(2, 9))) for _ in range(3000)]
    awkward = ["café", "🎆", "a,b", '"so"', "&", "\nnext"] + ["and"] * 18
    return [
        Post(
            str(1_500_000_000_000_000_001 + 7 * number),
            f"{draw.randrange(count // 5 + 2)}@N00",
            " ".join([*draw.choices(words, k=8), draw.choice(awkward), *draw.choices(words, k=8)]),
            draw.choice(words),
            1_700_000_000 + 13 * number,
        )
        for number in range(count)
    ]


def lines(records: Iterable[Any]) -> bytes:
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def _pages(some: Posts) -> list[Posts]:
    return [some[start : start + 100] for start in range(0, len(some), 100)]


def _escaped(post: Post) -> str:
    return escape(post.text, quote=False)


def _html(post: Post) -> str:
    return f"<p>{_escaped(post)}</p>".replace("\n", "<br />")


def _unused(count: int) -> dict[str, Any]:
    """The counters, flags and links that make up most of a real record."""
    return {f"other_field_{number}": (False, 1234, None, _LINK)[number % 4] for number in range(count)}


def _rows(some: Posts) -> list[dict[str, str]]:
    return [
        {"id": p.id, "user": p.author, "text": p.text, "tags": p.tag, "created_at": p.time(_PLAIN_TIME)}
        for p in some
    ]


def _delimited(rows: list[dict[str, str]], separator: str = ",") -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def _binary(write: Callable[[io.BytesIO], object]) -> bytes:
    write(file := io.BytesIO())
    return file.getvalue()


def _sed(some: Posts) -> bytes:
    photos = (
        f'<photo id="{p.id}" username="{p.author}" dateUploaded="{p.time(_PLAIN_TIME)}.0">'
        f"<title>A title</title><description>{_escaped(p)}</description><tags><tag>{p.tag}</tag></tags>"
        '<location latitude="45.5" longitude="4.5"/></photo>\n'
        for p in some
    )
    return f"<photos>\n{''.join(photos)}</photos>\n".encode()


def _yfcc100m(some: Posts) -> bytes:
    rows = (
        [
            p.id,
            p.author,
            "nick",
            "null",
            str(p.seconds),
            "",
            "",
            quote_plus(p.text),
            p.tag,
            "",
            "",
            "",
            "",
            _LINK,
        ]
        for p in some
    )
    return "".join("\t".join([*row, _LINK, *["0"] * 8]) + "\n" for row in rows).encode()


def _flickr_api(some: Posts) -> bytes:
    def photo(p: Post) -> dict[str, Any]:
        text = {"title": "A title", "description": {"_content": _escaped(p)}, "tags": p.tag}
        return {
            "id": p.id,
            "owner": p.author,
            "dateupload": str(p.seconds),
            "latitude": 0,
            **text,
            **_unused(20),
        }

    return lines({"photos": {"photo": [photo(p) for p in page]}, "stat": "ok"} for page in _pages(some))


def _flickr_export(p: Post) -> dict[str, Any]:
    text = {
        "name": "A title",
        "description": _escaped(p),
        "tags": [{"tag": p.tag}],
        "geo": [],
        "comments": [],
    }
    page = f"https://www.flickr.com/photos/{p.author}/{p.id}/"
    return {"id": p.id, "date_imported": p.time(_PLAIN_TIME), "photopage": page, **text, **_unused(16)}


def _tweet_v1(p: Post) -> dict[str, Any]:
    user = {"id_str": p.author, "screen_name": "name", **_unused(36)}
    text = {"full_text": _escaped(p), "entities": {"hashtags": [{"text": p.tag, "indices": [0, 5]}]}}
    return {"id_str": p.id, "created_at": p.time(_TWITTER_TIME), "user": user, **text, **_unused(18)}


def _twitter_v2(some: Posts) -> bytes:
    def tweet(p: Post) -> dict[str, Any]:
        text = {"text": _escaped(p), "entities": {"hashtags": [{"start": 0, "end": 5, "tag": p.tag}]}}
        return {"id": p.id, "author_id": p.author, "created_at": p.time(), **text, **_unused(12)}

    def users(page: Posts) -> list[dict[str, Any]]:
        return [{"id": p.author, "username": "name", **_unused(14)} for p in page]

    return lines(
        {"data": [tweet(p) for p in page], "includes": {"users": users(page)}} for page in _pages(some)
    )


def _twarc_row(p: Post) -> dict[str, str]:
    references = {"referenced_tweets.replied_to.id": "", "referenced_tweets.retweeted.id": ""}
    text = {"text": _escaped(p).replace("\n", "\\n"), "entities.hashtags": json.dumps([f"#{p.tag}"])}
    return {"id": p.id, **references, "author_id": p.author, "created_at": p.time(), **text}


def _twitter_archive(some: Posts) -> bytes:
    return (
        f"window.YTD.tweets.part0 = {json.dumps([{'tweet': _tweet_v1(p)} for p in some], indent=2)}".encode()
    )


def _status(p: Post) -> dict[str, Any]:
    text = {"content": _html(p), "tags": [{"name": p.tag, "url": _LINK}]}
    account = {"acct": p.author, **_unused(20)}
    return {"id": p.id, "created_at": p.time(), "account": account, **text, **_unused(18)}


def _outbox(some: Posts) -> bytes:
    def activity(p: Post) -> dict[str, Any]:
        public = {"published": p.time(), "to": ["https://www.w3.org/ns/activitystreams#Public"]}
        text = {"content": _html(p), "tag": [{"type": "Hashtag", "name": f"#{p.tag}"}]}
        note = {"id": p.id, "type": "Note", **public, **text, **_unused(16)}
        return {"id": f"{p.id}/activity", "type": "Create", "actor": p.author, **public, "object": note}

    return json.dumps({"type": "OrderedCollection", "orderedItems": [activity(p) for p in some]}).encode()


def _bluesky_record(p: Post) -> dict[str, Any]:
    facet = {"features": [{"$type": "app.bsky.richtext.facet#tag", "tag": p.tag}], "index": {"byteStart": 0}}
    return {"$type": "app.bsky.feed.post", "createdAt": p.time(), "text": p.text, "facets": [facet]}


def _post_view(p: Post) -> dict[str, Any]:
    uri, author = f"at://{p.author}/app.bsky.feed.post/{p.id}", {"did": p.author, **_unused(8)}
    return {"uri": uri, "author": author, "record": _bluesky_record(p), **_unused(10)}


def _jetstream(p: Post) -> dict[str, Any]:
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": p.id, **_unused(4)}
    record = _bluesky_record(p)
    return {"did": p.author, "time_us": p.seconds * 10**6, "commit": {**commit, "record": record}}


def _submission(p: Post) -> dict[str, Any]:
    text = {"title": "A title", "selftext": _escaped(p), "subreddit": "news"}
    return {"id": p.id, "author": p.author, "created_utc": p.seconds, **text, **_unused(60)}


def _repository(some: Posts) -> bytes:
    """One account's repo.car, with all its records in the top node of the tree."""
    blocks: dict[bytes, bytes] = {}

    def stored(value: Any) -> bytes:
        block = libipld.encode_dag_cbor(value)
        blocks[name := b"\x01\x71\x12\x20" + sha256(block).digest()] = block
        return name

    def sized(content: bytes) -> bytes:
        digits = [len(content) >> shift & 127 for shift in range(0, len(content).bit_length(), 7)]
        return bytes([*(digit | 128 for digit in digits[:-1]), digits[-1]]) + content

    entries = [
        {"p": 0, "k": f"app.bsky.feed.post/{p.id}".encode(), "v": stored(_bluesky_record(p)), "t": None}
        for p in some
    ]
    commit = stored({"did": "did:plc:owner", "version": 3, "data": stored({"l": None, "e": entries})})
    header = libipld.encode_dag_cbor({"roots": [commit], "version": 1})
    return b"".join(map(sized, [header, *(name + block for name, block in blocks.items())]))


def _captured(site: str, p: Post, data: dict[str, Any]) -> dict[str, Any]:
    """As Zeeschuimer saves a post."""
    return {"item_id": p.id, "timestamp_collected": 1, "source_platform": site, "data": data}


def _web_tweet(p: Post) -> dict[str, Any]:
    legacy = _tweet_v1(p)
    user = {"rest_id": p.author, "legacy": legacy.pop("user")}
    return _captured(
        "twitter.com", p, {"rest_id": p.id, "core": {"user_results": {"result": user}}, "legacy": legacy}
    )


def _scraped_tweet(p: Post) -> dict[str, Any]:
    user = {"id": p.author, "username": "name", **_unused(20)}
    text = {"rawContent": _escaped(p), "hashtags": [p.tag], "retweetCount": 0}
    return {
        "id": int(p.id),
        "conversationId": int(p.id),
        "date": p.time(),
        "user": user,
        **text,
        **_unused(20),
    }


def _telegram(some: Posts) -> bytes:
    messages = [
        {
            "id": int(p.id),
            "type": "message",
            "date_unixtime": str(p.seconds),
            "from_id": p.author,
            "text": p.text,
        }
        for p in some
    ]
    return json.dumps(
        {"name": "A chat", "type": "public_supergroup", "id": 7, "messages": messages}, indent=1
    ).encode()


def _telethon(p: Post) -> dict[str, Any]:
    peers = {
        "peer_id": {"_": "PeerChannel", "channel_id": 7},
        "from_id": {"_": "PeerUser", "user_id": p.author},
    }
    return {"_": "Message", "id": int(p.id), "date": p.time(), "message": p.text, **peers, **_unused(20)}


def _tiktok(p: Post) -> dict[str, Any]:
    text = {"desc": p.text, "textExtra": [{"hashtagName": p.tag}], "author": {"uniqueId": p.author}}
    return _captured("tiktok.com", p, {"id": p.id, "createTime": p.seconds, **text, **_unused(40)})


def _instagram(p: Post) -> dict[str, Any]:
    text = {"caption": {"text": p.text}, "user": {"pk": p.author, "username": "name"}}
    return _captured("instagram.com", p, {"code": p.id, "taken_at": p.seconds, **text, **_unused(60)})


def _meta_media(p: Post) -> dict[str, Any]:
    return {
        "uri": f"media/{p.id}.jpg",
        "creation_timestamp": p.seconds,
        "title": p.text.encode().decode("latin-1"),
    }


def _facebook_post(p: Post) -> dict[str, Any]:
    media = _meta_media(p)
    return {
        "timestamp": p.seconds,
        "data": [{"post": media.pop("title")}],
        "attachments": [{"data": [{"media": media}]}],
    }


WRITERS: dict[str, Callable[[Posts], bytes]] = {
    "csv": lambda some: _delimited(_rows(some)),
    "tsv": lambda some: _delimited(_rows(some), "\t"),
    "excel": lambda some: _binary(pl.DataFrame(_rows(some)).write_excel),
    "parquet": lambda some: _binary(pl.DataFrame(_rows(some)).write_parquet),
    "json": lambda some: json.dumps(_rows(some), indent=1).encode(),
    "jsonl": lambda some: lines(_rows(some)),
    "sed": _sed,
    "yfcc100m": _yfcc100m,
    "flickr-api": _flickr_api,
    "flickr-export": lambda some: lines(map(_flickr_export, some)),
    "twitter-v1": lambda some: lines(map(_tweet_v1, some)),
    "twitter-v2": _twitter_v2,
    "twarc-csv": lambda some: _delimited([_twarc_row(p) for p in some]),
    "twitter-archive": _twitter_archive,
    "mastodon": lambda some: json.dumps([_status(p) for p in some]).encode(),
    "mastodon-outbox": _outbox,
    "bluesky": lambda some: lines({"posts": [_post_view(p) for p in page]} for page in _pages(some)),
    "jetstream": lambda some: lines(map(_jetstream, some)),
    "reddit": lambda some: lines(map(_submission, some)),
    "bluesky-repo": _repository,
    "twitter-web": lambda some: lines(map(_web_tweet, some)),
    "snscrape": lambda some: lines(map(_scraped_tweet, some)),
    "telegram": _telegram,
    "telethon": lambda some: lines(map(_telethon, some)),
    "tiktok": lambda some: lines(map(_tiktok, some)),
    "instagram": lambda some: lines(map(_instagram, some)),
    "instagram-download": lambda some: json.dumps([{"media": [_meta_media(p)]} for p in some]).encode(),
    "facebook-download": lambda some: json.dumps([_facebook_post(p) for p in some]).encode(),
}
