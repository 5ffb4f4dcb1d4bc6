"""Events described from their clusters' digests and profiles, with no text reread."""

from collections.abc import Sequence

import msgspec
import numpy as np
import polars as pl

from graphevent.clustering.profiles import Profiles
from graphevent.tables import TIME


def describe_events(
    event_of: np.ndarray, digests: Sequence[bytes], profiles: Profiles, author_counts: np.ndarray
) -> pl.DataFrame:
    """One row for each event, in the order of their numbers. `profiles` are unpacked, one for each cluster."""
    ids, texts = zip(*map(msgspec.msgpack.decode, digests), strict=True)
    moments = profiles.facts["moment"] * 3_600_000
    clusters = pl.DataFrame(
        {
            "event": event_of,
            "id": ids,
            "text": texts,
            "start": moments[:, 0].astype(np.int64),
            "end": moments[:, 2].astype(np.int64),
            "documents": profiles.facts["documents"].astype(np.int64),
        }
    )
    events = clusters.group_by("event").agg(
        name=pl.col("text").first(),
        start=pl.col("start").min().cast(TIME),
        end=pl.col("end").max().cast(TIME),
        documents=pl.col("documents").sum(),
        representatives=pl.col("id").head(5),
    )
    return (
        events.sort("event")
        .with_columns(authors=pl.Series(author_counts, dtype=pl.Int64))
        .select(
            "name",
            pl.col("name").str.split(" ").list.head(5).alias("keywords"),
            "start",
            "end",
            pl.lit(None, pl.Float64).alias("latitude"),
            pl.lit(None, pl.Float64).alias("longitude"),
            pl.lit(None, pl.String).alias("place"),
            "documents",
            "authors",
            "representatives",
            kind=pl.when(pl.col("authors") == 1).then(pl.lit("album")).otherwise(pl.lit("event")),
            score=pl.col("authors").cast(pl.Float64),
        )
    )
