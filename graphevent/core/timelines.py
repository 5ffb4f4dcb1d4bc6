"""How each group's documents spread over time, from the three times in each member's profile."""

from typing import NamedTuple

import numpy as np

from graphevent.kernels import kernel
from graphevent.sparse import bucket

_SHARES = np.array([0.25, 0.5, 0.25])
EARLY, MIDDLE, LATE = range(3)


class Points(NamedTuple):
    """Every cluster's known times, in order."""

    cluster: np.ndarray
    time: np.ndarray
    documents: np.ndarray


class Timelines(NamedTuple):
    offsets: np.ndarray
    time: np.ndarray  # in order within each group
    before: np.ndarray  # the documents at all earlier entries; one longer than `time`
    marks: np.ndarray  # each group's EARLY, MIDDLE and LATE time; NaN if it has none


def points_of(times: np.ndarray, documents: np.ndarray) -> Points:
    flat = times.ravel()
    order = np.argsort(flat, kind="stable")[: np.count_nonzero(~np.isnan(flat))]
    return Points(order // 3, flat[order], documents[order // 3] * _SHARES[order % 3])


def timelines_of(points: Points, group_of: np.ndarray, groups: int) -> Timelines:
    offsets, order = bucket(group_of[points.cluster], groups)
    time, before = points.time[order], np.concatenate([[0.0], np.cumsum(points.documents[order])])
    return Timelines(offsets, time, before, _marks(offsets, time, before))


@kernel
def _marks(offsets: np.ndarray, time: np.ndarray, before: np.ndarray) -> np.ndarray:
    marks = np.full((len(offsets) - 1, 3), np.nan)
    for group in range(len(marks)):
        entry, end = offsets[group], offsets[group + 1]
        base, total = before[entry], before[end] - before[entry]
        for mark in range(3 if entry < end else 0):
            while before[entry + 1] - base < total * (0.1 + 0.4 * mark):
                entry += 1
            marks[group, mark] = time[entry]
    return marks


@kernel
def first_from(time: np.ndarray, low: int, high: int, moment: float) -> int:
    """The first entry in a sorted stretch that is not before the moment."""
    while low < high:
        middle = (low + high) >> 1
        if time[middle] < moment:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def documents_near(lines: Timelines, groups: np.ndarray, moments: np.ndarray, hours: int) -> np.ndarray:
    """Each of these groups' documents within so many hours of its entry in `moments`."""
    near = np.empty(len(groups))
    for row, group in enumerate(groups):
        high = lines.offsets[group + 1]
        low = first_from(lines.time, lines.offsets[group], high, moments[row] - hours)
        near[row] = lines.before[first_from(lines.time, low, high, moments[row] + hours)] - lines.before[low]
    return near


@kernel
def nearest_gaps(lines: Timelines, pairs: np.ndarray) -> np.ndarray:
    """For each pair, the hours from one of the second group's marks to the first group's nearest time."""
    gaps, time = np.full(len(pairs), np.nan), lines.time
    for pair in range(len(pairs)):
        low, high, other = lines.offsets[pairs[pair, 0]], lines.offsets[pairs[pair, 0] + 1], pairs[pair, 1]
        if low < high and not np.isnan(lines.marks[other, MIDDLE]):
            gap = np.inf
            for mark in range(3):
                moment = lines.marks[other, mark]
                after = first_from(time, low, high, moment)
                gap = min(
                    gap, abs(time[min(after, high - 1)] - moment), abs(moment - time[max(after - 1, low)])
                )
            gaps[pair] = gap
    return gaps


@kernel
def interval_gaps(lines: Timelines, pairs: np.ndarray) -> np.ndarray:
    """For each pair, the hours between the two main stretches, from EARLY to LATE; 0 if they overlap."""
    gaps, marks = np.empty(len(pairs)), lines.marks
    for pair in range(len(pairs)):
        one, other = pairs[pair, 0], pairs[pair, 1]
        after = marks[other, EARLY] - marks[one, LATE]
        gaps[pair] = np.nan if np.isnan(after) else max(0.0, after, marks[one, EARLY] - marks[other, LATE])
    return gaps
