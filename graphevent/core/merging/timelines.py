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
def documents_near(lines: Timelines, group: int, moment: float, hours: float) -> float:
    low, high = lines.offsets[group], lines.offsets[group + 1]
    low = first_from(lines.time, low, high, moment - hours)
    return lines.before[first_from(lines.time, low, high, moment + hours)] - lines.before[low]


@kernel
def nearest_gap(lines: Timelines, group: int, other: int) -> float:
    """The hours from one of the other group's marks to this group's nearest time."""
    low, high = lines.offsets[group], lines.offsets[group + 1]
    if low == high or np.isnan(lines.marks[other, MIDDLE]):
        return np.nan
    gap = np.inf
    for mark in range(3):
        moment = lines.marks[other, mark]
        after = first_from(lines.time, low, high, moment)
        gap = min(
            gap, abs(lines.time[min(after, high - 1)] - moment), abs(moment - lines.time[max(after - 1, low)])
        )
    return gap


@kernel
def interval_gap(lines: Timelines, group: int, other: int) -> float:
    """The hours between two groups' main stretches, from EARLY to LATE; 0 if they overlap."""
    after = lines.marks[other, EARLY] - lines.marks[group, LATE]
    return (
        np.nan if np.isnan(after) else max(0.0, after, lines.marks[group, EARLY] - lines.marks[other, LATE])
    )
