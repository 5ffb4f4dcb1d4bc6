"""After the rounds, each cluster of posts is judged against the finished events, and goes where it fits.

A round can only join, and an early one sees mere fragments. So some posts end in an event that they hardly
resemble, and others alone beside the one that they are plainly about.
"""

from typing import NamedTuple

import numpy as np

from graphevent.core import tuning
from graphevent.core.merging.candidates import pairs_of
from graphevent.core.merging.scoring import Rounds
from graphevent.core.signals.base import Groups


class Placed(NamedTuple):
    group_of: np.ndarray  # groups keep their numbers, and a cluster that is now alone has a new one
    probability: np.ndarray  # for each cluster that has moved to an event


def place_strays(
    rounds: Rounds, group_of: np.ndarray, loose: np.ndarray, closed: np.ndarray, caution: float = 1.0
) -> Placed:
    """Only `loose` clusters move, and never to the event of a `closed` one.

    `caution` multiplies the odds that a cluster is on no event.
    """
    clusters, first = rounds.clusters, group_of
    count, texts = len(first), clusters.originals
    placed = Placed(first.copy(), np.zeros(count))
    # A photo is placed by its clock and its place, which the rounds have weighed.
    loose = loose & (clusters.facts["with_taken"] == 0)
    homes = _homes(rounds, first, loose, closed) if loose.any() else np.empty((0, 2), np.int64)
    for _ in range(tuning.PLACING_PASSES):
        groups = _grouped(rounds, placed.group_of)
        event, cluster = homes.T
        is_member = groups.group_of[cluster] == event
        # The greater part of an event is what defines it.
        outweighs = np.bincount(groups.group_of, texts, count)[event] < (1 + is_member) * texts[cluster]
        is_anchor = np.bincount(cluster, is_member & outweighs, count) > 0
        homes = homes[~outweighs & ~is_anchor[cluster]]
        if not len(homes):
            break
        event, cluster = homes.T
        odds = _odds(rounds, groups, homes, first[cluster] == event)
        total = np.bincount(cluster, odds, count) + caution
        probability = odds / total[cluster]
        leaving = cluster[(groups.group_of[cluster] == event) & (probability <= 0.5)]
        leaving = leaving[texts[leaving] <= tuning.MOST_TEXTS_TURNED_OUT]
        placed.group_of[leaving] = len(groups) + np.arange(len(leaving))
        chosen = probability > 0.5
        placed.group_of[cluster[chosen]] = event[chosen]
        placed.probability[cluster[chosen]] = probability[chosen]
        is_sure = caution / total > tuning.SURE_OF_HOME
        is_sure[cluster[probability > tuning.SURE_OF_HOME]] = True
        homes = homes[~is_sure[cluster]]
    return placed


def _odds(rounds: Rounds, groups: Groups, homes: np.ndarray, is_staying: np.ndarray) -> np.ndarray:
    clusters, signals = rounds.clusters, rounds.prepared.items()
    belonging = sum(signal.belonging(own, clusters, groups, homes) for signal, own in signals)
    prior = sum(signal.home_prior(own, clusters, groups, homes) for signal, own in signals)
    odds = np.exp(belonging + prior + tuning.STAYING * is_staying)
    return odds * (is_staying | (belonging >= tuning.LEAST_BELONGING))


def _grouped(rounds: Rounds, group_of: np.ndarray) -> Groups:
    return Groups(group_of.copy(), np.bincount(group_of, rounds.clusters.documents))


def _homes(rounds: Rounds, group_of: np.ndarray, loose: np.ndarray, closed: np.ndarray) -> np.ndarray:
    """Distinct rows of an event and a cluster that might belong to it, in order of event."""
    clusters, groups, count = rounds.clusters, _grouped(rounds, group_of), len(group_of)
    is_event = (groups.total(clusters.originals) >= tuning.LEAST_HOME_TEXTS) & (groups.total(closed) == 0)
    proposed = [np.column_stack([len(groups) + np.arange(count), group_of])] + [
        proposal
        for signal, own in rounds.prepared.items()
        for proposal in signal.propose_homes(own, clusters, groups, is_event)
    ]
    cluster, event = pairs_of(proposed, np.concatenate([np.zeros(len(groups), bool), loose])).T
    cluster -= len(groups)
    names = np.sort((event * count + cluster)[is_event[event] & loose[cluster]])
    return np.column_stack(np.divmod(names[np.diff(names, prepend=-1) > 0], count))
