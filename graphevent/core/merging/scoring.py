"""Scoring one round: the signals group the clusters, propose and measure pairs, and the network judges."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from graphevent.core.comment_links import Links
from graphevent.core.merging.candidates import Mapper, candidate_pairs
from graphevent.core.model import Model
from graphevent.core.network import Scorer, probabilities
from graphevent.core.profiles import Profiles
from graphevent.core.signals import check_versions
from graphevent.core.signals.base import Clusters, Columns, Groups, Signal

_PAIRS_IN_A_TASK = 50_000
_PAIRS_IN_CACHE = 8_000


@dataclass(frozen=True)
class Pairs:
    """Pairs of groups, with all that is needed to score them."""

    signals: Sequence[Signal]
    groups: Groups
    pairs: np.ndarray  # the larger group first, and in order of that one
    measures: Columns

    def only(self, rows: np.ndarray | slice) -> "Pairs":
        measures = {name: values[rows] for name, values in self.measures.items()}
        return replace(self, pairs=self.pairs[rows], measures=measures)

    def features(self, names: Sequence[str]) -> np.ndarray:
        """A row for each pair."""
        found: Columns = {}
        for signal in self.signals:
            found |= signal.features(self.groups, self.pairs, self.measures)
        return np.array([found[name] for name in names], np.float32).T

    def probabilities(self, scorer: Scorer, mapper: Mapper = map) -> np.ndarray:
        tasks = [self.only(rows) for rows in _tasks(len(self.pairs))]
        return np.concatenate(list(mapper(partial(_probabilities, scorer), tasks)))


class Rounds:
    """The clusters of one merge, prepared once for all its rounds."""

    def __init__(self, model: Model, profiles: Profiles, links: Links) -> None:
        check_versions(model.signals, profiles.versions)
        self.clusters = Clusters(profiles.facts, profiles.lists, links)
        self.prepared = {signal: signal.prepare(self.clusters) for signal in model.signals}

    def candidates(
        self, group_of: np.ndarray, mapper: Mapper = map, awake: np.ndarray | None = None
    ) -> Pairs:
        """`group_of` numbers the groups from 0, leaving none out. Those not `awake` count only as rivals."""
        groups, signals = Groups(group_of, np.bincount(group_of, self.clusters.documents)), [*self.prepared]
        for signal, prepared in self.prepared.items():
            groups.parts[signal.name] = signal.group(prepared, self.clusters, groups)
        awake = np.ones(len(groups), bool) if awake is None else awake
        seen = measured(signals, groups, candidate_pairs(signals, groups, awake, mapper), mapper)
        return seen if awake.all() else seen.only(awake[seen.pairs[:, 0]] & awake[seen.pairs[:, 1]])


def measured(signals: Sequence[Signal], groups: Groups, pairs: np.ndarray, mapper: Mapper = map) -> Pairs:
    """`pairs` must be all of a round's, since each is also measured against the others."""
    parts = list(mapper(partial(_measure, signals, groups), [pairs[rows] for rows in _tasks(len(pairs))]))
    measures = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    for signal in signals:
        measures |= signal.contrast(groups, pairs, measures)
    return Pairs(signals, groups, pairs, measures)


def _tasks(pairs: int) -> list[slice]:
    """An even number, to keep two cores busy, unless there is too little work to share."""
    count = 1 if pairs <= _PAIRS_IN_CACHE else 2 * (1 + pairs // (2 * _PAIRS_IN_A_TASK))
    return [slice(pairs * task // count, pairs * (task + 1) // count) for task in range(count)]


def _measure(signals: Sequence[Signal], groups: Groups, pairs: np.ndarray) -> Columns:
    return {name: values for signal in signals for name, values in signal.measure(groups, pairs).items()}


def _probabilities(scorer: Scorer, pairs: Pairs) -> np.ndarray:
    probability = np.empty(len(pairs.pairs))
    for start in range(0, len(probability), _PAIRS_IN_CACHE):
        rows = slice(start, start + _PAIRS_IN_CACHE)
        probability[rows] = probabilities(scorer.network, pairs.only(rows).features(scorer.features))
    for signal in pairs.signals:
        probability = signal.revise(pairs.groups, pairs.pairs, pairs.measures, probability)
    return probability
