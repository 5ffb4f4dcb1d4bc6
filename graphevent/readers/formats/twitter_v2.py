"""X/Twitter API v2: pages and stream messages as twarc saves them, and its flattened lines."""

from collections.abc import Mapping
from typing import Any

import msgspec

from graphevent.readers.formats.base import Format, Id, Part, Scalar, items, records
from graphevent.readers.formats.twitter_v1 import Point, tweet_url
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

_OWN_KEYS = {"edit_history_tweet_ids", "referenced_tweets", "public_metrics", "reply_settings", "__twarc"}


class Hashtag(Part):
    tag: str = ""


class Entities(Part):
    hashtags: list[Hashtag] | None = None


class User(Part):
    id: Id | None = None
    username: str | None = None


class Geo(Part):
    coordinates: Point | None = None


class Text(Part):
    text: str | None = None
    entities: Entities | None = None


class Tweet(Text):
    id: Id | None = None
    author_id: Id | None = None
    conversation_id: Id | None = None
    created_at: Scalar = None
    note_tweet: Text | None = None
    geo: Geo | None = None
    # A reference is a type and an id. Flattening adds the whole tweet to it, and `author` to each tweet.
    referenced_tweets: "list[Tweet] | None" = None
    type: str | None = None
    author: User | None = None


class Includes(Part):
    users: tuple[User, ...] = ()
    tweets: tuple[msgspec.Raw, ...] = ()


class Line(Tweet):
    # One tweet or a list of them.
    data: msgspec.Raw = msgspec.Raw(b"null")
    includes: Includes | None = None


def _knows_record(record: dict[str, Any]) -> bool:
    if "data" not in record:
        if isinstance(meta := record.get("meta"), dict) and "result_count" in meta:
            return True
        return "text" in record and bool(
            _OWN_KEYS & record.keys() or {"author_id", "conversation_id"} <= record.keys()
        )
    first = record["data"][0] if record["data"] and isinstance(record["data"], list) else record["data"]
    if not isinstance(first, dict) or not {"id", "text"} <= first.keys():
        return False
    in_page = bool({"includes", "matching_rules", "__twarc"} & record.keys())
    return in_page or "author_id" in first or len(first) == 2 or _knows_record(first)


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    for line in records(source, Line, sink):
        opens_with = memoryview(line.data)[0]
        if opens_with not in b"[{":
            _tweet(line, {}, sink)
            continue
        page = (
            msgspec.json.decode(line.data, type=list[msgspec.Raw]) if opens_with == ord("[") else [line.data]
        )
        includes = line.includes or Includes()
        handles = {user.id: user.username for user in includes.users}
        for tweet in items([*page, *includes.tweets], Tweet, sink):
            _tweet(tweet, handles, sink)


def _tweet(tweet: Tweet, handles: Mapping[Id | None, str | None], sink: Sink) -> None:
    if tweet.text is None:
        sink.not_post()
        return
    author = tweet.author_id or (tweet.author.id if tweet.author else None)
    references = {reference.type: reference.id for reference in tweet.referenced_tweets or ()}
    if "retweeted" in references:
        sink.comment(tweet.id, references["retweeted"], author, "repost", tweet.created_at)
    else:
        whole = tweet.note_tweet if tweet.note_tweet and tweet.note_tweet.text else tweet
        hashtags = whole.entities and whole.entities.hashtags
        point = tweet.geo and tweet.geo.coordinates
        longitude, latitude = point.both() if point else (None, None)
        # Without the referenced_tweets field, only the conversation shows that a tweet is a reply.
        parent = references.get("replied_to") or tweet.conversation_id
        sink.document(
            tweet.id,
            author,
            description=whole.text,
            tags=[hashtag.tag for hashtag in hashtags] if hashtags else None,
            uploaded_at=tweet.created_at,
            latitude=latitude,
            longitude=longitude,
            url=tweet_url(tweet.id, tweet.author.username if tweet.author else handles.get(author)),
            parent=parent,
            root=tweet.conversation_id,
        )
    for reference in tweet.referenced_tweets or ():
        if reference.text is not None:
            _tweet(reference, handles, sink)


FORMAT = Format("twitter-v2", "twitter", Markup.ESCAPED, _read, knows_record=_knows_record)
