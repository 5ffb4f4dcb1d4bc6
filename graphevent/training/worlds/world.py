"""A synthetic collection in the product's two tables, and the sheet that a generator fills to make one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.tables import COMMENTS, DOCUMENTS, TIME, conform, in_arrival_order

_FIRST_HOUR = 24 * 365.25 * 42.3


class World(NamedTuple):
    documents: pl.DataFrame  # labelled, in order of arrival
    comments: pl.DataFrame

    def keeping(self, documents: pl.DataFrame) -> "World":
        return World(documents, self.comments.filter(pl.col("parent").is_in(documents["id"].implode())))

    def without(self, *fields: str) -> "World":
        """The same world, had these columns or its `comments` not been collected."""
        documents = conform(self.documents.drop(set(fields) - {"comments"}), DOCUMENTS)
        return World(
            in_arrival_order(documents), self.comments.clear() if "comments" in fields else self.comments
        )


def as_tables(world: World) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The two tables that a user would load."""
    documents = world.documents.drop("platform", "parent", "root").rename({"label": "event"})
    return documents, world.comments.drop("platform").rename({"parent": "document"})


class Draft(NamedTuple):
    """A document, with times in hours from the world's start."""

    label: str
    author: str
    uploaded_at: float
    description: str | None
    tags: list[str]
    title: str | None = None
    taken_at: float | None = None
    latitude: float | None = None
    longitude: float | None = None


class Sheet:
    def __init__(self) -> None:
        self.drafts: list[Draft] = []
        self.comments: list[tuple[int, str, float]] = []

    def add(self, draft: Draft) -> int:
        self.drafts.append(draft)
        return len(self.drafts) - 1

    def comment(self, document: int, author: str, hours_later: float) -> None:
        self.comments.append((document, author, self.drafts[document].uploaded_at + hours_later))

    def world(self, seed: int, documents: int, first_hour: float = _FIRST_HOUR) -> World:
        """The first so many drafts. Ids are shuffled, so that they give nothing away."""

        def time(name: str) -> pl.Expr:
            return (((pl.col(name).cast(pl.Float64) + first_hour) * 3600).cast(pl.Int64) * 1000).cast(TIME)

        ids = pl.Series(np.random.default_rng(seed).permutation(len(self.drafts))).cast(pl.String)
        drafts = self.drafts[:documents]
        columns = {
            name: _column(name, [draft[i] for draft in drafts]) for i, name in enumerate(Draft._fields)
        }
        table = pl.DataFrame(columns).with_columns(
            time("taken_at"), time("uploaded_at"), id=ids.head(len(drafts))
        )
        schema = {"document": pl.Int64, "author": pl.String, "created_at": pl.Float64}
        comments = pl.DataFrame(self.comments, schema, orient="row").filter(pl.col("document") < len(drafts))
        comments = comments.with_columns(
            time("created_at"),
            id=pl.format("r{}", pl.int_range(pl.len())),
            parent=ids.gather(comments["document"]),
            kind=pl.lit("reply"),
        )
        return World(in_arrival_order(conform(table, DOCUMENTS)), conform(comments, COMMENTS))


def _column(name: str, values: Sequence) -> pl.Series:
    if name == "tags":
        # Splitting strings is many times faster than building lists from Python's.
        return pl.Series(["\n".join(tags) or None for tags in values], dtype=pl.String).str.split("\n")
    return pl.Series(values, dtype=pl.String if DOCUMENTS[name] == pl.String else pl.Float64)
