"""The comment features between clusters, as the queries under cypher/features compute them."""

from collections.abc import Sequence

import polars as pl

from graphevent.core.comment_links import COMMENTERS, LINKED_DAYS, PAIRS, CommentLinks
from graphevent.graph.batches import side_by_side
from graphevent.graph.connection import Store
from graphevent.graph.failures import TooLargeError
from graphevent.graph.frames import frame_of, read_frame, read_one
from graphevent.units import DAY_MS

# Someone who would link more pairs of clusters than this in one stretch of time is a bot or a fan of all.
MOST_PAIRS_BY_ONE_PERSON = 100
_GAP_MS = LINKED_DAYS * DAY_MS
_MOMENTS = {"id": pl.String, "moment": pl.Int64}


def comment_links(store: Store, clusters: Sequence[str]) -> CommentLinks:
    """The links among these clusters."""

    def pairs() -> pl.DataFrame:
        try:
            linked = _pairs(store, clusters)
        except TooLargeError:
            moments = read_frame(store, "read/cluster_moments", _MOMENTS, "clusters", clusters)
            times = moments.select("id", stretch=pl.col("moment") // _GAP_MS)
            linked = _pairs_in_halves(store, times, times["stretch"].unique().sort().to_list())
        return linked.sort("a", "b")

    def commenters() -> pl.DataFrame:
        counts = read_frame(store, "features/commenters", COMMENTERS, "clusters", clusters)
        return counts.sort("cluster", "commenter")

    return CommentLinks(*side_by_side(pairs, commenters))


def _pairs(store: Store, clusters: Sequence[str]) -> pl.DataFrame:
    rows = read_one(
        store, "features/comment_pairs", clusters=clusters, gap=_GAP_MS, most=MOST_PAIRS_BY_ONE_PERSON
    )
    return frame_of(rows, PAIRS)


def _pairs_in_halves(store: Store, times: pl.DataFrame, stretches: list[int]) -> pl.DataFrame:
    """The same pairs, for a server with little memory: those whose `a` is in these stretches of time."""
    parts = []
    for half in filter(None, (stretches[: len(stretches) // 2], stretches[len(stretches) // 2 :])):
        # `b` is at most one stretch away, and the cap on one person looks one further.
        near = times.filter(pl.col("stretch").is_between(half[0] - 2, half[-1] + 2))["id"]
        own = times.filter(pl.col("stretch").is_between(half[0], half[-1]))
        try:
            parts.append(_pairs(store, near.to_list()).join(own, left_on="a", right_on="id", how="semi"))
        except TooLargeError:
            if len(half) == 1:
                raise
            parts.append(_pairs_in_halves(store, times, half))
    return pl.concat(parts)
