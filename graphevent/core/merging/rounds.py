"""Merging in rounds: score the candidate pairs, apply a strategy, and start again on the merged groups."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core.merging.candidates import Mapper, candidate_pairs
from graphevent.core.merging.groups import Clusters, Groups
from graphevent.core.merging.links import CommentLinks, index_links
from graphevent.core.merging.pair_features import (
    COSINE,
    MUTUAL_COMMENTS,
    TOTAL_COMMENTS,
    likeness,
    pair_features,
    rivals_of,
)
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.merging.strategies import merge_all, merge_fcfs
from graphevent.core.model import Scorer
from graphevent.core.network import Network, probabilities
from graphevent.core.profiles import Profiles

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
_PAIRS_IN_A_TASK = 50_000
_PAIRS_IN_CACHE = 2_000


class Merged(NamedTuple):
    oldest: np.ndarray  # for each cluster, the position of the oldest cluster in its event
    evidence: pl.DataFrame  # EVIDENCE: a row for each merge made


class Round(NamedTuple):
    """What one round saw, for training and for explanations."""

    group_of: np.ndarray
    groups: Groups
    pairs: np.ndarray
    likeness: np.ndarray
    rivals: np.ndarray
    probability: np.ndarray


def merge_clusters(
    ids: pl.Series,
    profiles: Profiles,
    links: CommentLinks,
    scorer: Scorer,
    settings: MergeSettings,
    *,
    oldest: np.ndarray | None = None,
    fresh: np.ndarray | None = None,
    frozen: np.ndarray | None = None,
    mapper: Mapper = map,
    watch: Callable[[Round], None] | None = None,
) -> Merged:
    """Join one or more clusters, given in order of first appearance, into events.

    `oldest` gives events that exist already; they can grow and join, but never split. Only pairs that touch a
    `fresh` cluster's group are merged, and none that touch a `frozen` one's. `mapper` is `map`, or an
    executor's: the result is the same. `watch` sees each round before it merges, and may change its
    probabilities.
    """
    clusters = Clusters(profiles, index_links(links, ids))
    oldest = np.arange(len(ids)) if oldest is None else oldest
    evidence = [pl.DataFrame(schema=EVIDENCE)]
    seen = None
    for number, theta in enumerate(settings.thetas(scorer.threshold), 1):
        if seen is None:
            leaders, group_of = np.unique(oldest, return_inverse=True)
            seen = _score_round(clusters, group_of, fresh, frozen, scorer.network, mapper)
            if watch:
                watch(seen)
        if settings.strategy == "all":
            founder, reason = merge_all(len(leaders), seen.pairs, seen.probability)
        else:
            founder, reason = merge_fcfs(len(leaders), seen.pairs, _without_bridges(seen, theta), theta)
        joined = np.flatnonzero(reason >= 0)
        if len(joined):
            evidence.append(_evidence(ids.gather(leaders), seen, joined, reason[joined], number))
            oldest, seen = leaders[founder[seen.group_of]], None
    return Merged(oldest, pl.concat(evidence))


def _without_bridges(seen: Round, theta: float) -> np.ndarray:
    """Let a group agree with just one larger group, so that no stray document can unite two events.

    Its other agreements become NaN, which neither admits nor objects.
    """
    smaller, best = seen.pairs[:, 1], np.zeros(len(seen.groups.documents))
    np.maximum.at(best, smaller, seen.probability)
    return np.where(
        (seen.probability >= theta) & (seen.probability < best[smaller]), np.nan, seen.probability
    )


def _score_round(
    clusters: Clusters,
    group_of: np.ndarray,
    fresh: np.ndarray | None,
    frozen: np.ndarray | None,
    network: Network,
    mapper: Mapper,
) -> Round:
    groups = clusters.grouped(group_of)
    pairs = candidate_pairs(groups, mapper)
    like = np.concatenate(list(mapper(partial(likeness, groups), _tasks(pairs))))
    rivals = rivals_of(groups, pairs, like)
    allowed = np.ones(len(pairs), bool)
    if fresh is not None:
        allowed &= (np.bincount(group_of, fresh) > 0)[pairs].any(axis=1)
    if frozen is not None:
        allowed &= (np.bincount(group_of, frozen) == 0)[pairs].all(axis=1)
    if not allowed.all():
        pairs, like = pairs[allowed], like[allowed]
    scored = mapper(partial(_score_pairs, groups, rivals, network), _tasks(pairs), _tasks(like))
    return Round(group_of, groups, pairs, like, rivals, np.concatenate(list(scored)))


def _tasks(rows: np.ndarray) -> list[np.ndarray]:
    return np.array_split(rows, 2 * (1 + len(rows) // (2 * _PAIRS_IN_A_TASK)))


def _score_pairs(
    groups: Groups, rivals: np.ndarray, network: Network, pairs: np.ndarray, like: np.ndarray
) -> np.ndarray:
    probability = np.empty(len(pairs))
    for start in range(0, len(pairs), _PAIRS_IN_CACHE):
        part = slice(start, start + _PAIRS_IN_CACHE)
        probability[part] = probabilities(network, pair_features(groups, pairs[part], like[part], rivals))
    return probability


def _evidence(
    names: pl.Series, seen: Round, joined: np.ndarray, pair: np.ndarray, number: int
) -> pl.DataFrame:
    columns = {
        "cluster": names.gather(joined),
        "partner": names.gather(seen.pairs[pair].sum(axis=1) - joined),
        "probability": seen.probability[pair],
        "round": np.full(len(pair), number),
        "comments": seen.likeness[pair, TOTAL_COMMENTS],
        "mutual": seen.likeness[pair, MUTUAL_COMMENTS],
        "similarity": seen.likeness[pair, COSINE],
    }
    return pl.DataFrame(columns).cast(EVIDENCE)
