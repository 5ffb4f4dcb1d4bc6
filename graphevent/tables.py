"""The tables that readers produce and every later stage consumes. A missing value is null."""

from collections.abc import Iterator

import polars as pl

TIME = pl.Datetime("ms", "UTC")

# What a reader of the results needs beside a post's text, on documents and comments alike.
DETAILS = pl.Schema(
    {
        # The author's handle, without an @, and the name that they show.
        "handle": pl.String(),
        "display_name": pl.String(),
        # Whole addresses, expanded where the file has that form.
        "links": pl.List(pl.String),
        # Handles, without an @.
        "mentions": pl.List(pl.String),
        # The id of the post that this one quotes.
        "quoted": pl.String(),
        # The address of its first picture.
        "picture": pl.String(),
        # The platform's own counts.
        "reposts": pl.Int64(),
        "likes": pl.Int64(),
        # True where the source marks it as not public, else null.
        "private": pl.Boolean(),
    }
)

DOCUMENTS = pl.Schema(
    {
        "id": pl.String(),
        "author": pl.String(),
        "title": pl.String(),
        "description": pl.String(),
        "tags": pl.List(pl.String),
        "taken_at": TIME,
        "uploaded_at": TIME,
        "latitude": pl.Float64(),
        "longitude": pl.Float64(),
        "url": pl.String(),
        # The true event, read only by training and evaluation.
        "label": pl.String(),
        "platform": pl.String(),
        # Set on a reply, which is a Comment once its thread's root is loaded and a Document until then.
        "parent": pl.String(),
        # The root of a reply's thread, where the platform gives it.
        "root": pl.String(),
        **DETAILS,
    }
)

COMMENTS = pl.Schema(
    {
        "id": pl.String(),
        # The document, reply or comment that this one answers.
        "parent": pl.String(),
        "author": pl.String(),
        "kind": pl.String(),
        "created_at": TIME,
        "text": pl.String(),
        "platform": pl.String(),
        **DETAILS,
    }
)

# What a source says of a post that it does not hand over, and that an earlier load may have stored:
# it is "deleted", or it is "private" (which includes direct messages). With "deleted_author" and
# "private_author", `id` is an account as the source writes it, and the notice holds for all its posts.
NOTICES = pl.Schema({"id": pl.String(), "platform": pl.String(), "kind": pl.String()})

COMMENT_KINDS = ("reply", "repost", "favourite")

# Documents are clustered in order of this time, then of id.
ARRIVAL = pl.coalesce("uploaded_at", "taken_at")


def conform(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """Give a frame of well-typed values exactly the schema's columns, with nulls for those it lacks."""
    absent = (pl.lit(None).alias(name) for name in schema if name not in frame.columns)
    return frame.with_columns(absent).select(pl.col(name).cast(dtype) for name, dtype in schema.items())


def in_arrival_order(documents: pl.DataFrame) -> pl.DataFrame:
    return documents.sort(ARRIVAL, "id")


def whole_groups(frame: pl.DataFrame, key: pl.Expr, rows: int) -> Iterator[pl.DataFrame]:
    """Parts of about so many rows, in order of `key`. Rows with the same key stay together."""
    part = frame.select((key.rank("min") - 1) // rows).to_series()
    return (frame.filter(part == number) for number in part.unique().sort())
