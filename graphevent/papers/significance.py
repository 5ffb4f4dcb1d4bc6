"""The Friedman test and the Nemenyi post-hoc test of section 7.2."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from graphevent.papers.obstacles import NotPossibleError

SLICES = 10
LEVEL = 0.05


class Significance(NamedTuple):
    friedman_statistic: float
    friedman_p: float
    mean_ranks: dict[str, float]  # the best first; rank 1 is the highest score
    critical_difference: float  # of mean ranks, at LEVEL
    groups: list[list[str]]  # the longest runs of methods that do not differ significantly


def critical_difference(methods: int, runs: int, level: float = LEVEL) -> float:
    studentized = stats.studentized_range.ppf(1 - level, methods, np.inf) / np.sqrt(2)
    return float(studentized * np.sqrt(methods * (methods + 1) / (6 * runs)))


def compare(scores: Mapping[str, Sequence[float]]) -> Significance:
    """`scores` has each method's score on each slice."""
    if len(scores) < 3:
        raise NotPossibleError("the Friedman test needs three methods")
    table = np.round(list(scores.values()), 9)
    statistic, p = (0.0, 1.0) if (table == table[0]).all() else stats.friedmanchisquare(*table)
    means = stats.rankdata(-table, axis=0).mean(axis=1).tolist()
    ranks = dict(sorted(zip(scores, means, strict=True), key=lambda item: item[1]))
    # The post-hoc test applies only once the Friedman test has found some difference.
    difference = critical_difference(*table.shape)
    least_gap = difference if p < LEVEL else np.inf
    groups: list[list[str]] = []
    for at, rank in enumerate(ranks.values()):
        run = [name for name in list(ranks)[at:] if ranks[name] - rank < least_gap]
        if len(run) > 1 and (not groups or run[-1] != groups[-1][-1]):
            groups.append(run)
    return Significance(float(statistic), float(p), ranks, difference, groups)
