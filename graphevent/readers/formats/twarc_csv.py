"""twarc-csv: API v2 tweets as a table, with lists as JSON and line breaks written as \\n."""

import re

import polars as pl

from graphevent.readers.containers import delimited
from graphevent.readers.formats import table
from graphevent.readers.formats.base import Format
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

# Columns that are not named as in other tables, and hold more than one field each.
_POINT, _REFERENCES, _HANDLE = "geo.coordinates.coordinates", "referenced_tweets", "author.username"
_NUMBER = r"\s*(-?[0-9.]+(?:e-?[0-9]+)?)\s*"


def _knows_file(source: Source) -> bool:
    header = set(re.split(rb'[,;\t"\s]+', source.head.partition(b"\n")[0]))
    own = {b"referenced_tweets.replied_to.id", b"referenced_tweets.retweeted.id", b"__twarc.version"}
    return {b"id", b"text"} <= header and bool(header & own)


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    tweets = delimited.open_table(source, options.mapping)
    fields = table.document_fields(tweets, options)
    extra = [name for name in (_POINT, _REFERENCES, _HANDLE) if name in tweets.columns]
    for rows in table.pieces(tweets, fields, extra, sink):
        rows = rows.with_columns(
            pl.lit(None, pl.String).alias(name) for name in (_POINT, _HANDLE) if name not in extra
        )
        rows = rows.with_columns(
            pl.col("^description$").str.replace_all(r"\n", "\n", literal=True),
            longitude=pl.col(_POINT).str.extract(rf"\[{_NUMBER},"),
            latitude=pl.col(_POINT).str.extract(rf",{_NUMBER}\]"),
            url=pl.format("https://x.com/{}/status/{}", pl.col(_HANDLE).fill_null("i"), "id"),
        )
        if _REFERENCES in extra:
            # Before version 0.5 the references were one column of JSON.
            rows = rows.with_columns(parent=_reference("replied_to"), repost_of=_reference("retweeted"))
        table.add_documents(rows.drop(_POINT, _REFERENCES, _HANDLE, strict=False), sink)


def _reference(kind: str) -> pl.Expr:
    return pl.col(_REFERENCES).str.extract(rf'"type": ?"{kind}", ?"id": ?"([0-9]+)"')


FORMAT = Format("twarc-csv", "twitter", Markup.ESCAPED, _read, knows_file=_knows_file)
