"""An X/Twitter archive: tweets.js, with the owner from account.js and long text from note-tweet.js."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from graphevent.readers.formats.base import Format, Part, companion_records, records
from graphevent.readers.formats.twitter_v1 import Text, Tweet, User, add_tweet
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError, Source
from graphevent.readers.values.text import Markup

_PART = re.compile(rb"\s*window\.YTD\.(\w+)\.")
_PUBLIC_PARTS = (b"tweets", b"tweet", b"community_tweet")
_SHARED_START = 20


class Entry(Tweet):
    """Archives before 2020 list bare tweets."""

    tweet: Tweet | None = None


class Notes(Part):
    by_tweet: dict[str, str]
    # A note does not name its tweet. They share their first words and, to a second or so, their time.
    by_start: dict[str, list[tuple[float, str]]]


def _knows_file(source: Source) -> bool:
    return bool(_PART.match(source.head))


def _knows_record(record: dict[str, Any]) -> bool:
    return isinstance(tweet := record.get("tweet"), dict) and "full_text" in tweet


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    if (part := _PART.match(source.head)) and part[1] not in _PUBLIC_PARTS:
        raise NoPostsError(
            source.name, "is a part of an X archive that is not read. The tweets are in tweets.js."
        )
    accounts = list(_objects(source, "account.js", "account"))
    owner = (
        User(str(accounts[0].get("accountId")), None, str(accounts[0].get("username"))) if accounts else None
    )
    if owner is None:
        sink.note("There is no account.js beside the tweets, so they have no author.")
    notes = _notes(source)
    for entry in records(source, Entry, sink):
        tweet = entry.tweet or entry
        tweet.user = tweet.user or owner
        if (notes.by_tweet or notes.by_start) and (text := _long_text(tweet, notes)):
            tweet.extended_tweet = Text(text)
        add_tweet(tweet, sink)


def _objects(source: Source, file: str, key: str) -> Iterator[dict[str, Any]]:
    return (record[key] for record in companion_records(source, file) if isinstance(record.get(key), dict))


def _notes(source: Source) -> Notes:
    notes = Notes({}, defaultdict(list))
    for note in _objects(source, "note-tweet.js", "noteTweet"):
        core = note.get("core") or note.get("noteTweetResults")
        if isinstance(core, dict) and isinstance(text := core.get("text"), str):
            # Unlike tweets, notes are not escaped.
            escaped = html.escape(text, quote=False)
            if "tweetId" in note:
                notes.by_tweet[str(note["tweetId"])] = escaped
            elif (created := _seconds(note.get("createdAt"), "%Y-%m-%dT%H:%M:%S.%f%z")) is not None:
                notes.by_start[_start_of(escaped)].append((created, escaped))
    return notes


def _start_of(text: str) -> str:
    """The first letters that a tweet and its note share. Mentions and links differ between the two."""
    return re.sub(r"https?://\S+|@\w+|\s", "", text[:1000])[:_SHARED_START]


def _long_text(tweet: Tweet, notes: Notes) -> str | None:
    if text := notes.by_tweet.get(str(tweet.id_str or tweet.id)):
        return text
    candidates = notes.by_start.get(_start_of(tweet.full_text or ""))
    if not candidates or (created := _seconds(tweet.created_at, "%a %b %d %H:%M:%S %z %Y")) is None:
        return None
    gap, text = min((abs(time - created), text) for time, text in candidates)
    return text if gap <= 5 else None


def _seconds(value: object, layout: str) -> float | None:
    try:
        return datetime.strptime(str(value), layout).timestamp()
    except ValueError:
        return None


FORMAT = Format("twitter-archive", "twitter", Markup.ESCAPED, _read, _knows_file, _knows_record)
