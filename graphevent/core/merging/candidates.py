"""The pairs of groups that are worth scoring: a few for each group, never all."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from graphevent.core.context import place_cells
from graphevent.core.merging.groups import Groups
from graphevent.core.merging.links import GIVEN, RECEIVED
from graphevent.core.merging.timelines import MIDDLE, Timelines, interval_gap, nearest_gap
from graphevent.core.weights import BURSTY, WEIGHT
from graphevent.kernels import kernel
from graphevent.sparse import Rows, offer, offsets_of, row_of_entries, strongest

Mapper = Callable[..., Iterable[Any]]

MAX_GAP_DAYS = 14
# A straggler may come late, but a second crowd after a long lull has gathered for something new.
_CROWD_DOCUMENTS = 40
_MAX_CROWD_GAP_DAYS = 7
_INDEXED_TERMS = 16
_INDEXED_AUTHORS = 8
_BY_COMMENTS = 5
_LARGE_SHARE = 0.08


class Search(NamedTuple):
    """For each group, find the `wanted` best among the indexed groups that share its keys near its time."""

    keys: Rows
    time: np.ndarray
    indexed: np.ndarray
    wanted: int
    scanned: int  # for each key, this many on either side in time


def candidate_pairs(groups: Groups, mapper: Mapper = map) -> np.ndarray:
    """Distinct pairs, each with its larger group first, in order of that group."""
    count = len(groups.documents)
    moment, everyone = groups.moments.marks[:, MIDDLE].copy(), np.ones(count, bool)
    uploaded = np.where(np.isnan(groups.uploads.marks[:, MIDDLE]), moment, groups.uploads.marks[:, MIDDLE])
    strength = (
        groups.terms.values[:, WEIGHT]
        + np.repeat(groups.burst, np.diff(groups.terms.offsets)) * groups.terms.values[:, BURSTY]
    )
    terms = strongest(
        groups.terms._replace(values=strength[:, None].astype(np.float32)), strength, _INDEXED_TERMS
    )
    authors = strongest(groups.authors, groups.authors.values[:, 0], _INDEXED_AUTHORS)
    cells = np.unique(place_cells(groups.place, km=10), return_inverse=True)[1]
    places = Rows(np.arange(count + 1), cells, np.ones((count, 1), np.float32))
    # In a crowd of fragments the large groups would be missed, so they have an index of their own.
    large = groups.documents >= np.quantile(groups.documents, 1 - _LARGE_SHARE, method="higher")
    searches = [
        Search(terms, moment, everyone, 4, 6),
        Search(terms, moment, large, 3, 3),
        Search(authors, moment, everyone, 2, 2),
        Search(authors, uploaded, everyone, 1, 2),
        Search(places, moment, everyone, 1, 2),
    ]
    partners = groups.links.partners
    outside = partners.keys != row_of_entries(partners.offsets)
    linked = strongest(
        partners, (partners.values[:, GIVEN] + partners.values[:, RECEIVED]) * outside, _BY_COMMENTS
    )
    found = np.concatenate(
        [*mapper(_search, searches), np.column_stack([row_of_entries(linked.offsets), linked.keys])]
    )

    one, other = found[found[:, 0] != found[:, 1]].T
    by_size = np.argsort(-groups.documents, kind="stable")
    rank = np.empty(count, np.int64)
    rank[by_size] = np.arange(count)
    names = np.sort(np.minimum(rank[one], rank[other]) * count + np.maximum(rank[one], rank[other]))
    names = names[np.diff(names, prepend=-1) > 0]
    pairs = by_size[np.column_stack(np.divmod(names, count))]
    # A camera's clock may be wrong, so being uploaded at about the same time will do.
    by_moment, by_upload = (
        _near_in_time(pairs, groups.documents, lines) for lines in (groups.moments, groups.uploads)
    )
    return pairs[by_moment | by_upload]


@kernel
def _near_in_time(pairs: np.ndarray, documents: np.ndarray, lines: Timelines) -> np.ndarray:
    near = np.empty(len(pairs), np.bool_)
    for pair in range(len(pairs)):
        larger, smaller = pairs[pair, 0], pairs[pair, 1]
        if documents[smaller] < _CROWD_DOCUMENTS:
            near[pair] = nearest_gap(lines, larger, smaller) <= 24 * MAX_GAP_DAYS
        else:
            near[pair] = interval_gap(lines, larger, smaller) <= 24 * _MAX_CROWD_GAP_DAYS
    return near


def _search(search: Search) -> np.ndarray:
    starts = offsets_of(np.bincount(search.keys.keys))
    return _nearest(search, np.argsort(search.time, kind="stable"), starts)


@kernel
def _nearest(search: Search, in_time: np.ndarray, starts: np.ndarray) -> np.ndarray:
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
    for group in in_time:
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
