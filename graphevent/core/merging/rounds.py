"""Merging in rounds: score the candidate pairs, apply a strategy, and start again on the merged groups."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core import tuning
from graphevent.core.comment_links import CommentLinks, index_links
from graphevent.core.merging.candidates import Mapper
from graphevent.core.merging.evidence import NUMBERED, after_moves, oldest_of
from graphevent.core.merging.scoring import Pairs, Rounds
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.merging.strategies import merge_all, merge_fcfs
from graphevent.core.merging.strays import place_strays
from graphevent.core.model import Model
from graphevent.core.profiles import Profiles

# Sees a round's pairs and their probabilities before it merges, and may change the probabilities.
Watcher = Callable[[Pairs, np.ndarray], None]


class Merged(NamedTuple):
    oldest: np.ndarray  # for each cluster, the position of the oldest cluster in its event
    evidence: pl.DataFrame  # EVIDENCE: a row for each merge made


def merge_clusters(
    ids: pl.Series,
    profiles: Profiles,
    links: CommentLinks,
    model: Model,
    settings: MergeSettings,
    *,
    oldest: np.ndarray | None = None,
    fresh: np.ndarray | None = None,
    frozen: np.ndarray | None = None,
    mapper: Mapper = map,
    watch: Watcher | None = None,
) -> Merged:
    """Join one or more clusters, given in order of first appearance, into events.

    `oldest` gives events that exist already; they can grow and join, but never split. Only pairs that touch a
    `fresh` cluster's group are merged, and none that touch a `frozen` one's. `mapper` is `map`, or an
    executor's: the result is the same.
    """
    rounds = Rounds(model, profiles, index_links(links, ids))
    oldest = np.arange(len(ids)) if oldest is None else oldest
    fresh = np.ones(len(ids), bool) if fresh is None else fresh
    frozen = np.zeros(len(ids), bool) if frozen is None else frozen
    loose = fresh & ~frozen & (np.bincount(oldest)[oldest] == 1)
    is_earlier = (oldest == np.arange(len(ids))) & ~loose
    evidence = pl.DataFrame(schema=NUMBERED)
    hope, scores_hold = np.ones(len(ids)), False
    for number, theta in enumerate(settings.thetas(model.merger.threshold), 1):
        if not scores_hold:
            leaders, group_of = np.unique(oldest, return_inverse=True)
            awake = _awake(group_of, profiles.facts["documents"], hope, theta, number)
            seen = _allowed(rounds.candidates(group_of, mapper, awake), fresh, frozen)
            probability = seen.probabilities(model.merger, mapper)
            hope = np.where(awake[group_of], _best(seen, probability, (0, 1))[group_of], hope)
            if watch:
                watch(seen, probability)
        if settings.strategy == "all":
            founder, reason = merge_all(len(leaders), seen.pairs, probability)
        else:
            founder, reason = merge_fcfs(
                len(leaders), seen.pairs, _without_bridges(seen, probability, theta), theta
            )
        joined = np.flatnonzero(reason >= 0)
        if len(joined):
            pair = reason[joined]
            columns = {
                "cluster": leaders[joined],
                "partner": leaders[seen.pairs[pair].sum(axis=1) - joined],
                "probability": probability[pair],
                "round": np.full(len(pair), number),
                "comments": seen.measures["total_comments"][pair],
                "mutual": seen.measures["mutual_comments"][pair],
                "similarity": seen.measures["cosine"][pair],
            }
            evidence = evidence.vstack(pl.DataFrame(columns).cast(NUMBERED))
            oldest = leaders[founder[group_of]]
        scores_hold = bool(awake.all()) and not len(joined)
    if model.places_strays and settings.places_strays:
        group_of = np.unique(oldest, return_inverse=True)[1]
        loose &= ~_ties(group_of, loose, is_earlier)
        placed = place_strays(rounds, group_of, loose, frozen, settings.caution(model.merger.threshold))
        evidence = after_moves(evidence, group_of, *placed, settings.rounds + 1)
        oldest = oldest_of(placed.group_of)
    named = (ids.gather(evidence[name]).alias(name) for name in ("cluster", "partner"))
    return Merged(oldest, evidence.with_columns(named))


def _ties(group_of: np.ndarray, loose: np.ndarray, is_earlier: np.ndarray) -> np.ndarray:
    """The first loose cluster of each group that unites earlier events. They may not join without one."""
    rows = np.flatnonzero(loose & (np.bincount(group_of, is_earlier) > 1)[group_of])
    return np.isin(np.arange(len(loose)), rows[np.unique(group_of[rows], return_index=True)[1]])


def _awake(
    group_of: np.ndarray, documents: np.ndarray, hope: np.ndarray, theta: float, number: int
) -> np.ndarray:
    """The groups that take part in a round. `hope` is each cluster's best probability when it last did.

    Most of a raw stream is chatter that nothing will join, so a small group far below θ rests for a while.
    """
    is_near = hope * (1 - theta) * tuning.WAKING_ODDS >= theta * (1 - hope)
    is_large = np.bincount(group_of, documents) > tuning.MOST_RESTING
    return (np.bincount(group_of, is_near) > 0) | is_large | ((number - 1) % tuning.FULL_ROUND_EVERY == 0)


def _best(seen: Pairs, probability: np.ndarray, sides: tuple[int, ...]) -> np.ndarray:
    """Each group's highest probability, in the pairs that have it on one of these sides."""
    best = np.zeros(len(seen.groups))
    for side in sides:
        np.maximum.at(best, seen.pairs[:, side], probability)
    return best


def _allowed(seen: Pairs, fresh: np.ndarray, frozen: np.ndarray) -> Pairs:
    if fresh.all() and not frozen.any():
        return seen
    allowed = (seen.groups.total(fresh) > 0)[seen.pairs].any(axis=1)
    allowed &= (seen.groups.total(frozen) == 0)[seen.pairs].all(axis=1)
    return seen if allowed.all() else seen.only(allowed)


def _without_bridges(seen: Pairs, probability: np.ndarray, theta: float) -> np.ndarray:
    """Let a group agree with just one larger group, so that no stray document can unite two events.

    Its other agreements become NaN, which neither admits nor objects.
    """
    smaller, best = seen.pairs[:, 1], _best(seen, probability, (1,))
    return np.where((probability >= theta) & (probability < best[smaller]), np.nan, probability)
