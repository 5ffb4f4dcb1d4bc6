"""Why each cluster is in its event. An event's rows form a tree, with its oldest cluster at the root."""

from collections import defaultdict

import numpy as np
import polars as pl

EVIDENCE = pl.Schema(
    {
        "cluster": pl.String(),  # the oldest cluster of the group that joined
        "partner": pl.String(),  # the oldest cluster of the group that drew it in
        "probability": pl.Float64(),
        "round": pl.Int64(),
        "comments": pl.Int64(),
        "mutual": pl.Int64(),
        "similarity": pl.Float64(),
    }
)
# The same, with clusters given by their position.
NUMBERED = pl.Schema({**EVIDENCE, "cluster": pl.Int64(), "partner": pl.Int64()})


def oldest_of(group_of: np.ndarray) -> np.ndarray:
    """For each cluster, the first of its group."""
    _, first, group = np.unique(group_of, return_index=True, return_inverse=True)
    return first[group]


def after_moves(
    evidence: pl.DataFrame, before: np.ndarray, after: np.ndarray, probability: np.ndarray, number: int
) -> pl.DataFrame:
    """NUMBERED evidence, once the round with this number has moved clusters from group to group."""
    moved = np.flatnonzero(before != after)
    partner, row = np.full(len(before), -1), np.full(len(before), -1)
    partner[evidence["cluster"]], row[evidence["cluster"]] = evidence["partner"], np.arange(len(evidence))
    _take_out(moved, partner, row)

    # An arrival joins the oldest that stayed; or if none did, the oldest arrival.
    by_rank = np.argsort(before != after, kind="stable")
    groups, first = np.unique(after[by_rank], return_index=True)
    host = by_rank[first][np.searchsorted(groups, after[moved])]
    arrivals = moved[host != moved]
    partner[arrivals], row[arrivals] = host[host != moved], len(evidence) + np.arange(len(arrivals))
    added = pl.DataFrame({"probability": probability[arrivals], "round": np.full(len(arrivals), number)})

    _make_roots(np.unique(oldest_of(after)), partner, row)
    joined = np.flatnonzero(partner >= 0)
    joined = joined[np.argsort(row[joined])]
    rows = pl.concat([evidence, added], how="diagonal")[row[joined]]
    return rows.with_columns(cluster=joined, partner=partner[joined])


def _take_out(leaving: np.ndarray, partner: np.ndarray, row: np.ndarray) -> None:
    """The first that joined a leaving cluster takes its place, since a merge was of their whole group."""
    followers = defaultdict(list)
    for cluster in np.flatnonzero(np.isin(partner, leaving)).tolist():
        followers[partner[cluster]].append(cluster)
    # A partner is the older of the two, so it is reached after those that joined it.
    for cluster in leaving[::-1].tolist():
        if staying := [each for each in followers[cluster] if partner[each] == cluster]:
            first = min(staying, key=row.__getitem__)
            partner[staying] = first
            partner[first], row[first] = partner[cluster], row[cluster]
            followers[partner[cluster]].append(first)
        partner[cluster] = row[cluster] = -1


def _make_roots(roots: np.ndarray, partner: np.ndarray, row: np.ndarray) -> None:
    """Turn round the way from each of these to the root of its tree."""
    cluster, below, its_row = roots, np.full(len(roots), -1), np.full(len(roots), -1)
    while len(cluster):
        above, own_row = partner[cluster], row[cluster]
        partner[cluster], row[cluster] = below, its_row
        cluster, below, its_row = above[above >= 0], cluster[above >= 0], own_row[above >= 0]
