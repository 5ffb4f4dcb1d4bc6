"""Comment features between clusters, as Cypher returns them, and their sums between groups of clusters."""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.sparse import Rows, add_up, gather

LINKED_DAYS = 10

# One row for each linked pair of clusters, either way round. Comments on one's own documents never count.
PAIRS = pl.Schema(
    {
        "a": pl.String(),
        "b": pl.String(),
        "a_on_b": pl.Int64(),  # comments by a's authors on b's documents; with b_on_a, the pair's total
        "b_on_a": pl.Int64(),
        "mutual": pl.Int64(),  # pairs of authors, one from each, who commented both ways
        # Of the total; the rest are replies.
        "reposts": pl.Int64(),
        "favourites": pl.Int64(),
    }
)
# All comments on a cluster's documents, by who wrote them. Their sum is the denominator of its share.
COMMENTERS = pl.Schema({"cluster": pl.String(), "commenter": pl.String(), "comments": pl.Int64()})
COUNTS = tuple(PAIRS.names()[2:])
GIVEN, RECEIVED, MUTUAL = map(COUNTS.index, ("a_on_b", "b_on_a", "mutual"))


class CommentLinks(NamedTuple):
    pairs: pl.DataFrame
    commenters: pl.DataFrame


NO_LINKS = CommentLinks(pl.DataFrame(schema=PAIRS), pl.DataFrame(schema=COMMENTERS))


class Links(NamedTuple):
    """The same by position: a row for each cluster or group."""

    partners: Rows  # keyed by the other's position, with COUNTS as values
    commenters: Rows


def index_links(links: CommentLinks, cluster_ids: pl.Series) -> Links:
    """Rows that name a cluster outside `cluster_ids` are left out."""

    def position(name: str) -> pl.Expr:
        return (
            pl.col(name).replace_strict(cluster_ids, np.arange(len(cluster_ids)), default=None).cast(pl.Int64)
        )

    pairs = links.pairs.with_columns(position("a"), position("b")).drop_nulls()
    mirrored = pairs.with_columns(a="b", b="a", a_on_b="b_on_a", b_on_a="a_on_b")
    both = pl.concat([pairs, mirrored]).select(PAIRS.names()).sort("a", "b").to_numpy().astype(np.int64)
    commenters = (
        links.commenters.select(position("cluster"), pl.col("commenter").rank("dense") - 1, "comments")
        .drop_nulls()
        .sort("cluster", "commenter")
        .to_numpy()
        .astype(np.int64)
    )
    return Links(
        *(gather(table[:, 0], table[:, 1], table[:, 2:], len(cluster_ids)) for table in (both, commenters))
    )


def group_links(links: Links, group_of: np.ndarray, groups: int) -> Links:
    partners = links.partners._replace(keys=group_of[links.partners.keys])
    return Links(add_up(partners, group_of, groups), add_up(links.commenters, group_of, groups))
