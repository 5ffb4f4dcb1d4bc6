"""X/Twitter API v1.1: tweets from search, lookup or a stream, singly or in pages of `statuses`."""

from typing import Any

import msgspec

from graphevent.readers.formats.base import Format, Id, Part, Scalar, items, records
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

_NOTICES = {"delete", "scrub_geo", "limit", "status_withheld", "user_withheld", "disconnect", "warning"}


class Hashtag(Part):
    text: str = ""


class Entities(Part):
    hashtags: list[Hashtag] | None = None


class User(Part):
    id_str: Id | None = None
    id: Id | float | None = None
    screen_name: str | None = None


class Point(Part):
    # Longitude first. The deprecated `geo` has them the other way round.
    coordinates: list[Scalar] | None = None

    def both(self) -> tuple[Scalar, Scalar]:
        pair = self.coordinates or []
        return (pair[0], pair[1]) if len(pair) == 2 else (None, None)


class Text(Part):
    full_text: str | None = None
    entities: Entities | None = None


class Tweet(Text):
    id_str: Id | None = None
    # Beside id_str these may have been rounded, harmlessly.
    id: Id | float | None = None
    in_reply_to_status_id_str: Id | None = None
    in_reply_to_status_id: Id | float | None = None
    created_at: Scalar = None
    text: str | None = None
    extended_tweet: Text | None = None
    user: User | None = None
    coordinates: Point | None = None
    retweeted_status: "Tweet | None" = None
    quoted_status: "Tweet | None" = None
    statuses: list[msgspec.Raw] | None = None


def _knows_record(record: dict[str, Any]) -> bool:
    if len(record) == 1 and _NOTICES & record.keys():
        return True
    if isinstance(page := record.get("statuses"), list):
        return "search_metadata" in record or any(
            isinstance(one, dict) and _knows_record(one) for one in page[:1]
        )
    user = record.get("user")
    has_text = "text" in record or "full_text" in record
    return has_text and isinstance(user, dict) and ("id_str" in record or "screen_name" in user)


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    for record in records(source, Tweet, sink):
        for tweet in [record] if record.statuses is None else items(record.statuses, Tweet, sink):
            add_tweet(tweet, sink)


def tweet_url(id: Scalar, handle: str | None) -> str:
    return f"https://x.com/{handle or 'i'}/status/{id}"


def add_tweet(tweet: Tweet, sink: Sink) -> None:
    id, user = tweet.id_str or tweet.id, tweet.user or User()
    whole = tweet.extended_tweet or tweet
    text = whole.full_text or tweet.text
    author = user.id_str or user.id or user.screen_name
    if id is None and text is None:
        sink.not_post()
    elif original := tweet.retweeted_status:
        sink.comment(id, original.id_str or original.id, author, "repost", tweet.created_at)
        if original.text or original.full_text:
            add_tweet(original, sink)
    else:
        hashtags = whole.entities and whole.entities.hashtags
        longitude, latitude = tweet.coordinates.both() if tweet.coordinates else (None, None)
        sink.document(
            id,
            author,
            description=text,
            tags=[hashtag.text for hashtag in hashtags] if hashtags else None,
            uploaded_at=tweet.created_at,
            latitude=latitude,
            longitude=longitude,
            url=tweet_url(id, user.screen_name),
            parent=tweet.in_reply_to_status_id_str or tweet.in_reply_to_status_id,
        )
    if tweet.quoted_status and (tweet.quoted_status.text or tweet.quoted_status.full_text):
        add_tweet(tweet.quoted_status, sink)


FORMAT = Format("twitter-v1", "twitter", Markup.ESCAPED, _read, knows_record=_knows_record)
