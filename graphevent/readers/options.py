"""What a caller can say about its input. Light to import, since the command line needs it for --help."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

# A path to a file or a folder, or a pandas or polars frame.
Input: TypeAlias = str | os.PathLike[str] | Any

DATE_ORDERS = ("dmy", "mdy", "ymd")

FORMAT_NAMES = (
    *("csv", "tsv", "excel", "parquet", "json", "jsonl", "sed", "yfcc100m", "flickr-api", "flickr-export"),
    *("twitter-v1", "twitter-v2", "twarc-csv", "twitter-archive", "twitter-web", "snscrape"),
    *("mastodon", "mastodon-outbox", "bluesky", "jetstream", "bluesky-repo", "reddit", "telegram", "tiktok"),
    *("instagram", "instagram-download", "facebook-download", "telethon"),
)


@dataclass(frozen=True)
class ReadOptions:
    # Tables of comments, whatever their columns suggest.
    comments: Sequence[Input] = ()
    # A table of document ids and their true events.
    labels: Input | None = None
    # One of FORMAT_NAMES. By default each file's content decides.
    format: str | None = None
    # Our field -> the table's column. An empty column name leaves the field out.
    mapping: Mapping[str, str] = field(default_factory=dict)
    # Put before the id of every document and comment, and before every reference to one.
    prefix: str = ""
    # The zone of times that state no offset; UTC by default.
    timezone: str | None = None
    # One of DATE_ORDERS, for dates such as 01/02/2024.
    date_order: str | None = None
    # The character encoding of text files, such as cp1252. By default each file's bytes decide.
    encoding: str | None = None
    # Load, and mark, what a source says is not public. Direct messages never load.
    include_private: bool = False
    # The input is one batch of many, so it is not refused for what it lacks.
    watching: bool = False
