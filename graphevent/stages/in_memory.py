"""Staged rows as the two tables that a load into an empty graph would make, for the papers' experiment."""

from pathlib import Path

import polars as pl

from graphevent.readers import ReadOptions, Staged
from graphevent.stages.load_matching import as_comments, match
from graphevent.stages.load_threads import place_posts
from graphevent.tables import COMMENTS, DOCUMENTS, conform


def staged_tables(staged: Staged, folder: Path, prefix: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The documents, and the comments that are on one, with that document as their `parent`."""
    changes = match(None, staged, folder, ReadOptions(prefix=prefix), lambda rows: None)
    placed = place_posts(None, changes).drop_nulls("document").select("id", "role", "document")
    replies = placed.filter(pl.col("document") != pl.col("id"), role="reply")
    posts = changes.scan("documents").collect()
    comments = (
        as_comments(posts.join(replies, on="id")),
        changes.scan("comments").collect().join(placed.filter(role="comment"), on="id"),
    )
    return (
        conform(posts.join(replies, on="id", how="anti"), DOCUMENTS),
        pl.concat(conform(rows.with_columns(parent="document"), COMMENTS) for rows in comments).sort("id"),
    )
