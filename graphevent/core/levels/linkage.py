"""Average linkage on term vectors, with likeness fading over time and distance.

It is exact for up to CHUNK items. More are linked in runs of that many in order of time, and the groups are
then linked again as items, so the cost grows with the number of items and not with its square.
"""

from typing import NamedTuple

import numpy as np

from graphevent.kernels import kernel
from graphevent.sparse import Rows, add_up, key_count, offsets_of, row_of_entries, row_totals

CHUNK = 1_500
_PASSES = 4


class Items(NamedTuple):
    """The likeness of two is the product of their vectors, times exp(-gap in time - distance)."""

    part: np.ndarray  # only items of one part, such as an event, are compared
    vectors: Rows  # with dense keys
    time: np.ndarray
    place: np.ndarray  # three columns; NaN where unknown


def unit_length(vectors: Rows) -> Rows:
    length = np.sqrt(row_totals(vectors.offsets, vectors.values[:, 0] ** 2)) + 1e-9
    values = vectors.values[:, :1] / length[row_of_entries(vectors.offsets), None]
    return vectors._replace(values=values.astype(np.float32))


def likeness_to_rest(vectors: Rows, group_of: np.ndarray) -> np.ndarray:
    """The sum of each vector's products with the others of its group."""
    weight = vectors.values[:, 0].astype(np.float64)
    slot = np.unique(group_of[row_of_entries(vectors.offsets)] << 32 | vectors.keys, return_inverse=True)[1]
    return row_totals(vectors.offsets, weight * (np.bincount(slot, weight)[slot] - weight))


def link(items: Items, cut: float) -> np.ndarray:
    """Each item's group, numbered from 0. Groups join while their members' mean likeness is above `cut`."""
    group_of = np.arange(len(items.part))
    size: np.ndarray = np.ones(len(group_of))
    is_open = np.ones(len(size), np.bool_)
    for turn in range(_PASSES):
        order = np.flatnonzero(is_open)
        order = order[np.lexsort((items.time[order], items.part[order]))]
        counts = np.unique(items.part[order], return_counts=True)[1]
        place = np.arange(len(order)) - np.repeat(offsets_of(counts)[:-1], counts)
        is_long = np.repeat(counts > CHUNK, counts)
        # Every other pass cuts in the middle of the runs, so that no two neighbours always lie apart.
        opens = (place == 0) | (is_long & (place % CHUNK == turn % 2 * CHUNK // 2))
        starts = np.append(np.flatnonzero(opens), len(order))
        leaders, joined = np.unique(
            _link(items, size, order, starts, key_count(items.vectors), cut), return_inverse=True
        )
        group_of = joined[group_of]
        if not is_long.any():
            break
        is_open = np.isin(leaders, order[is_long])
        items, size = _means(items, size, joined, leaders), np.bincount(joined, size)
    return group_of


def group_means(items: Items, group_of: np.ndarray) -> Items:
    """Each group as one item, with its members' mean vector and time."""
    return _means(items, np.ones(len(group_of)), group_of, np.unique(group_of, return_index=True)[1])


def _means(items: Items, size: np.ndarray, joined: np.ndarray, leaders: np.ndarray) -> Items:
    share = size / np.bincount(joined, size)[joined]
    values = items.vectors.values * share[row_of_entries(items.vectors.offsets), None]
    vectors = add_up(items.vectors._replace(values=values.astype(np.float32)), joined, len(leaders))
    return Items(items.part[leaders], vectors, np.bincount(joined, share * items.time), items.place[leaders])


@kernel
def _likeness(items: Items, run: np.ndarray, latest: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """`run` is in order of time. A term's `latest` use leads to the `earlier` ones: [use, item]."""
    offsets, keys, values = items.vectors
    likeness, place = np.zeros((len(run), len(run)), np.float32), items.place
    faded = np.ones(len(run), np.float32)
    for one in range(len(run)):
        a, row = run[one], likeness[one]
        for entry in range(offsets[a], offsets[a + 1]):
            use = latest[keys[entry]]
            earlier[entry, 0], earlier[entry, 1], latest[keys[entry]] = use, one, entry
            while use >= 0:
                row[earlier[use, 1]] += values[use, 0] * values[entry, 0]
                use = earlier[use, 0]
        step = np.float32(np.exp(items.time[run[max(one - 1, 0)]] - items.time[a]))
        for other in range(one):
            # The floor spares the processor's slow arithmetic on the tiniest numbers.
            faded[other] = max(faded[other] * step, np.float32(1e-12))
            row[other] *= faded[other]
        if not np.isnan(place[a, 0]):
            for other in range(one):
                square = 0.0
                for axis in range(3):
                    square += (place[a, axis] - place[run[other], axis]) ** 2
                if square > 0:
                    row[other] *= np.exp(np.float32(-min(np.sqrt(square), 20)))
        for other in range(one):
            likeness[other, one] = row[other]
    for a in run:
        for entry in range(offsets[a], offsets[a + 1]):
            latest[keys[entry]] = -1
    return likeness


@kernel
def _link(
    items: Items, size: np.ndarray, order: np.ndarray, starts: np.ndarray, vocabulary: int, cut: float
) -> np.ndarray:
    """The leader of each item's group, by following a chain of nearest neighbours until two are mutual."""
    leader, latest = np.arange(len(size)), np.full(vocabulary, -1, np.int32)
    earlier = np.empty((len(items.vectors.keys), 2), np.int32)
    for number in range(len(starts) - 1):
        run = order[starts[number] : starts[number + 1]]
        likeness, weight = _likeness(items, run, latest, earlier), np.empty(len(run))
        for one in range(len(run)):
            weight[one] = size[run[one]]
        chain, length, seed = np.empty(len(run), np.int64), 0, 0
        while seed < len(run):
            if length == 0:
                if weight[seed] == 0:
                    seed += 1
                    continue
                chain[0], length = seed, 1
            last = chain[length - 1]
            before = chain[length - 2] if length > 1 else -1
            nearest, best = before, likeness[last, before] if length > 1 else cut
            for other in range(len(run)):
                if likeness[last, other] > best and weight[other] > 0 and other != last:
                    nearest, best = other, likeness[last, other]
            if nearest < 0:
                weight[last], length = 0, 0
            elif nearest != before:
                chain[length], length = nearest, length + 1
            else:
                kept, gone, length = min(last, before), max(last, before), length - 2
                share = np.float32(weight[gone] / (weight[kept] + weight[gone]))
                for other in range(len(run)):
                    if weight[other] > 0:
                        likeness[kept, other] += share * (likeness[gone, other] - likeness[kept, other])
                        likeness[other, kept] = likeness[kept, other]
                weight[kept], weight[gone] = weight[kept] + weight[gone], 0
                leader[run[gone]] = run[kept]
        for item in run:
            leader[item] = leader[leader[item]]
    return leader
