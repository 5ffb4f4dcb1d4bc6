"""The exploratory figures of the second paper's section 2."""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.papers.comment_merger import pure_events
from graphevent.papers.obstacles import NotPossibleError
from graphevent.papers.parts import Part


class Commenting(NamedTuple):
    authors: int
    commented: float  # the share of authors who commented on another's document
    within_one_event: float  # of those, the share who did so in one event only, and one that they posted to
    mostly_inside: float  # of those, the share with more comments in their own events than in others


class Splits(NamedTuple):
    events: int
    split: float  # the share of events that are in several clusters
    into_pure_clusters: float | None  # of those, the share whose clusters are all pure


def commenting(part: Part) -> Commenting:
    posted = part.documents.select("author", "label", inside=True).drop_nulls().unique()
    commenters = (
        part.comments.select("author", id="parent")
        .join(posted, on="author", how="semi")
        .join(part.documents.select("id", "label", owner="author"), on="id")
        .filter(pl.col("author").ne_missing(pl.col("owner")))
        .join(posted, on=["author", "label"], how="left")
        .group_by("author")
        .agg(inside=pl.col("inside").is_not_null().mean(), events=pl.col("label").n_unique())
    )
    if commenters.is_empty():
        raise NotPossibleError("no author in the validation set commented on another's document")
    within_one, mostly = commenters.select(
        one=((pl.col("inside") == 1) & (pl.col("events") == 1)).mean(), most=(pl.col("inside") > 0.5).mean()
    ).row(0)
    authors = posted["author"].n_unique()
    return Commenting(authors, commenters.height / authors, within_one, mostly)


def splits(cluster_of: np.ndarray, events: np.ndarray) -> Splits:
    event, cluster = np.unique(np.column_stack([events, cluster_of]), axis=0).T
    split = np.bincount(event) > 1
    all_pure = np.bincount(event, pure_events(cluster_of, events)[cluster] < 0) == 0
    return Splits(len(split), float(split.mean()), float(all_pure[split].mean()) if split.any() else None)
