"""What the signals share in merging: the keys that pairs have in common, and a pair against its rivals."""

import numpy as np

from graphevent.kernels import kernel
from graphevent.sparse import Rows, key_count


@kernel
def look_up(entry_of: np.ndarray, rows: Rows, pairs: np.ndarray, pair: int) -> int:
    """Point `entry_of` from each key to the entry of the pair's larger group, and give that group."""
    group = pairs[pair, 0]
    if pair == 0 or pairs[pair - 1, 0] != group:
        if pair > 0:
            for entry in range(rows.offsets[pairs[pair - 1, 0]], rows.offsets[pairs[pair - 1, 0] + 1]):
                entry_of[rows.keys[entry]] = -1
        for entry in range(rows.offsets[group], rows.offsets[group + 1]):
            entry_of[rows.keys[entry]] = entry
    return group


def overlap(pairs: np.ndarray, rows: Rows) -> np.ndarray:
    """Three rows: how many keys each pair shares, and the larger's and the smaller's sum over them."""
    return _overlap(pairs, rows, key_count(rows)) if len(rows.keys) else np.zeros((3, len(pairs)), np.float32)


@kernel
def _overlap(pairs: np.ndarray, rows: Rows, vocabulary: int) -> np.ndarray:
    entry_of, out = np.full(vocabulary, -1, np.int32), np.zeros((3, len(pairs)), np.float32)
    for pair in range(len(pairs)):
        look_up(entry_of, rows, pairs, pair)
        for entry in range(rows.offsets[pairs[pair, 1]], rows.offsets[pairs[pair, 1] + 1]):
            match = entry_of[rows.keys[entry]]
            if match >= 0:
                out[0, pair] += 1
                out[1, pair] += rows.values[match, 0]
                out[2, pair] += rows.values[entry, 0]
    return out


@kernel
def against_rivals(pairs: np.ndarray, likeness: np.ndarray, groups: int, only_larger: bool) -> np.ndarray:
    """A row for each side: a pair's likeness as a share of it and that group's best with any other partner.

    Likeness counts for more where nothing else is as like. With `only_larger`, the rivals are those partners
    that are larger than the group.
    """
    best, second = np.zeros(groups, np.float32), np.zeros(groups, np.float32)
    for pair in range(len(pairs)):
        for side in range(int(only_larger), 2):
            group = pairs[pair, side]
            second[group] = max(second[group], min(best[group], likeness[pair]))
            best[group] = max(best[group], likeness[pair])
    shares = np.empty((2, len(pairs)), np.float32)
    for pair in range(len(pairs)):
        for side in range(2):
            own, group = likeness[pair], pairs[pair, side]
            rival = second[group] if own == best[group] else best[group]
            shares[side, pair] = own / (own + rival + np.float32(0.01))
    return shares
