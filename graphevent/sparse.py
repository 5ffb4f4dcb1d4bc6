"""Ragged rows of keyed values, in the form that kernels take, and the few operations on them."""

from typing import NamedTuple

import numpy as np

from graphevent.kernels import kernel


class Rows(NamedTuple):
    """Row `i` holds `keys[offsets[i]:offsets[i + 1]]`, each once, and a line of `values` for each key."""

    offsets: np.ndarray  # int64
    keys: np.ndarray  # int64
    values: np.ndarray  # float32, one column for each quantity


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def row_of_entries(offsets: np.ndarray) -> np.ndarray:
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def row_totals(offsets: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.bincount(row_of_entries(offsets), values, len(offsets) - 1).astype(np.float64)


def key_count(rows: Rows) -> int:
    return int(rows.keys.max(initial=-1)) + 1


def stacked(first: Rows, second: Rows) -> Rows:
    offsets = np.concatenate([first.offsets[:-1], second.offsets + len(first.keys)])
    return Rows(offsets, np.concatenate([first.keys, second.keys]), np.vstack([first.values, second.values]))


def with_dense_keys(rows: Rows) -> Rows:
    """Renumber the keys from 0, keeping their order."""
    return rows._replace(keys=np.unique(rows.keys, return_inverse=True)[1])


@kernel
def bucket(labels: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """A stable counting sort: where each label's run starts, and the positions in sorted order."""
    offsets = np.zeros(count + 1, np.int64)
    for label in labels:
        offsets[label + 1] += 1
    for label in range(count):
        offsets[label + 1] += offsets[label]
    filled = offsets.copy()
    order = np.empty(len(labels), np.int64)
    for position in range(len(labels)):
        order[filled[labels[position]]] = position
        filled[labels[position]] += 1
    return offsets, order


def gather(row: np.ndarray, keys: np.ndarray, values: np.ndarray, count: int) -> Rows:
    """Rows from loose entries with dense keys, adding up those that share a row and a key."""
    loose = Rows(np.arange(len(row) + 1), keys.astype(np.int64), np.ascontiguousarray(values, np.float32))
    return add_up(loose, row.astype(np.int64), count)


def add_up(rows: Rows, group_of: np.ndarray, groups: int) -> Rows:
    """One row for each group: the sum of its members' rows. Keys must be dense."""
    return _add_up(rows, *bucket(group_of, groups), key_count(rows))


@kernel
def _add_up(rows: Rows, starts: np.ndarray, members: np.ndarray, vocabulary: int) -> Rows:
    offsets = np.zeros(len(starts), np.int64)
    keys = np.empty(len(rows.keys), np.int64)
    values = np.zeros(rows.values.shape, np.float32)
    slot_of = np.full(vocabulary, -1, np.int64)
    used = 0
    for group in range(len(starts) - 1):
        for position in range(starts[group], starts[group + 1]):
            member = members[position]
            for entry in range(rows.offsets[member], rows.offsets[member + 1]):
                key = rows.keys[entry]
                if slot_of[key] < offsets[group]:
                    slot_of[key] = used
                    keys[used] = key
                    used += 1
                for column in range(rows.values.shape[1]):
                    values[slot_of[key], column] += rows.values[entry, column]
        offsets[group + 1] = used
    return Rows(offsets, keys[:used], values[:used])


@kernel
def offer(item: int, score: float, items: np.ndarray, scores: np.ndarray, held: int) -> int:
    """Put an item in a short list of the best, kept in falling order. Earlier items win ties."""
    if held == len(items):
        if score <= scores[held - 1]:
            return held
        held -= 1
    place = held
    while place > 0 and scores[place - 1] < score:
        items[place], scores[place] = items[place - 1], scores[place - 1]
        place -= 1
    items[place], scores[place] = item, score
    return held + 1


def strongest(rows: Rows, strength: np.ndarray, limit: int) -> Rows:
    """Keep each row's `limit` strongest entries, the strongest first."""
    offsets = offsets_of(np.minimum(np.diff(rows.offsets), limit))
    kept = _strongest(rows.offsets, np.ascontiguousarray(strength, np.float32), offsets)
    return Rows(offsets, rows.keys[kept], rows.values.take(kept, axis=0))


@kernel
def _strongest(offsets: np.ndarray, strength: np.ndarray, kept_offsets: np.ndarray) -> np.ndarray:
    kept = np.empty(kept_offsets[-1], np.int64)
    kept_strength = np.empty(kept_offsets[-1], np.float64)
    for row in range(len(offsets) - 1):
        items = kept[kept_offsets[row] : kept_offsets[row + 1]]
        scores = kept_strength[kept_offsets[row] : kept_offsets[row + 1]]
        held = 0
        for entry in range(offsets[row], offsets[row + 1]):
            if held < len(items) or strength[entry] > scores[held - 1]:
                held = offer(entry, np.float64(strength[entry]), items, scores, held)
    return kept
