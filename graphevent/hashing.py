"""The hash table of the kernels: an array of keys, whose slots index any arrays of values beside it."""

import numpy as np

from graphevent.kernels import kernel

EMPTY = np.iinfo(np.int64).min
# Multiplying by this spreads keys that differ little over all the high bits.
SPREAD = 0x2545F4914F6CDD1D


@kernel
def empty_table(keys: int) -> np.ndarray:
    """A table with room for so many keys."""
    slots = 4
    while slots < 1.5 * keys + 2:
        slots *= 2
    return np.full(slots, EMPTY, np.int64)


@kernel
def slot_of(table: np.ndarray, key: int) -> int:
    """The slot that holds the key, or else the EMPTY one where it belongs."""
    slot = ((key * SPREAD) >> 32) & (len(table) - 1)
    while table[slot] != key and table[slot] != EMPTY:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel
def pair_key(owner: int, key: int) -> int:
    """One key from two numbers of up to 32 bits, such as a cluster and a term."""
    return (owner << 32) | (key & 0xFFFFFFFF)
