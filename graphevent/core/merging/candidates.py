"""The pairs of groups that are worth scoring: a few for each group, never all."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from graphevent.core.signals.base import Groups, Search, Signal
from graphevent.kernels import kernel
from graphevent.sparse import offer, offsets_of

Mapper = Callable[..., Iterable[Any]]


def candidate_pairs(
    signals: Sequence[Signal], groups: Groups, awake: np.ndarray, mapper: Mapper = map
) -> np.ndarray:
    """Distinct pairs, each with its larger group first, in order of that group. Only the `awake` search."""
    count = len(groups)
    found = pairs_of([proposal for signal in signals for proposal in signal.propose(groups)], awake, mapper)
    one, other = found[found[:, 0] != found[:, 1]].T
    by_size = np.argsort(-groups.documents, kind="stable")
    rank = np.empty(count, np.int64)
    rank[by_size] = np.arange(count)
    names = np.sort(np.minimum(rank[one], rank[other]) * count + np.maximum(rank[one], rank[other]))
    names = names[np.diff(names, prepend=-1) > 0]
    pairs = by_size[np.column_stack(np.divmod(names, count))]
    admitted = np.ones(len(pairs), bool)
    for signal in signals:
        admitted &= signal.admits(groups, pairs)
    return pairs[admitted]


def pairs_of(proposed: Sequence[Search | np.ndarray], awake: np.ndarray, mapper: Mapper = map) -> np.ndarray:
    """All the proposed rows. In those that a search finds, the seeker is first."""
    searched = mapper(
        partial(_search, awake), [proposal for proposal in proposed if isinstance(proposal, Search)]
    )
    return np.concatenate([*searched, *(pairs for pairs in proposed if not isinstance(pairs, Search))])


def _search(awake: np.ndarray, search: Search) -> np.ndarray:
    starts = offsets_of(np.bincount(search.keys.keys))
    return _nearest(search, awake, np.argsort(search.time, kind="stable"), starts)


@kernel
def _nearest(search: Search, awake: np.ndarray, in_time: np.ndarray, starts: np.ndarray) -> np.ndarray:
    keys, count = search.keys, len(in_time)
    holder, strength = np.empty(len(keys.keys), np.int32), np.empty(len(keys.keys), np.float32)
    # Postings fill in order of time, so each entry's own place in them is where its scan starts.
    filled, own_place = starts.copy(), np.empty(len(keys.keys), np.int64)
    for group in in_time:
        for entry in range(keys.offsets[group], keys.offsets[group + 1]):
            key = keys.keys[entry]
            own_place[entry] = filled[key]
            if search.indexed[group]:
                holder[filled[key]], strength[filled[key]] = group, keys.values[entry, 0]
                filled[key] += 1

    pairs = np.empty((count * search.wanted, 2), np.int64)
    shared, met = np.zeros(count, np.float32), np.empty(count, np.int64)
    best, scores = np.empty(search.wanted, np.int64), np.empty(search.wanted)
    used = 0
    for group in in_time[awake[in_time]]:
        seen = 0
        for entry in range(keys.offsets[group], keys.offsets[group + 1]):
            key, place = keys.keys[entry], own_place[entry]
            for posting in range(
                max(starts[key], place - search.scanned), min(filled[key], place + search.scanned + 1)
            ):
                other = holder[posting]
                if shared[other] == 0:
                    met[seen] = other
                    seen += 1
                shared[other] += keys.values[entry, 0] * strength[posting] + np.float32(1e-9)
        held = 0
        for position in range(seen):
            other = met[position]
            score = shared[other] * (0.15 + 48 / (48 + abs(search.time[group] - search.time[other])))
            shared[other] = 0
            if other != group and (held < len(best) or score > scores[held - 1]):
                held = offer(other, score, best, scores, held)
        for position in range(held):
            pairs[used, 0], pairs[used, 1] = group, best[position]
            used += 1
    return pairs[:used]
