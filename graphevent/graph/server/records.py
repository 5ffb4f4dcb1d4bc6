"""Zeroing what deleted values leave in Neo4j's property files.

Neo4j deletes a value by marking its record free, and writes a shorter one over the start of a longer one.
Community Edition has no tool that compacts a store. So we zero the bytes that Neo4j never reads: no live
byte changes, and the files are sound however few of the writes arrive. The layout is that of FORMATS.
"""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from graphevent.errors import DatabaseError

# Whether records keep clear of the ends of 8 KiB pages, by the name of the store's format.
FORMATS = {"record-aligned-1.1": True, "record-standard-1.1": False}
_PAGE = 8192
_PAGES_AT_ONCE = 1024

# A property record has two pointers and four 64-bit words. A property takes one or more words.
_PROPERTY_HEAD, _WORDS = 9, 4
_LONG, _DOUBLE, _SHORT_STRING, _SHORT_ARRAY, _POINT, _TEMPORAL = 6, 8, 11, 12, 13, 14
# By a short string's encoding, and by the kind of a time; 0 where there is no such one.
_BITS_PER_CHARACTER = np.array([8, 4, 4, 5, 5, 5, 6, 6, 6, 7, 8, 4, 4, *[0] * 19])
_TEMPORAL_WORDS = np.array([0, 2, 2, 2, 2, 3, 4, *[0] * 9])

# A record of a long string or array has a byte of flags, three of length and a pointer, then its content.
_CONTENT_HEAD, _IN_USE = 8, 0x10


def zero_dead_bytes(database: Path, store_format: str) -> None:
    """The server must have stopped with nothing left to recover."""
    padded = FORMATS[store_format]
    properties = database / "neostore.propertystore.db"
    _rewrite(properties, _PROPERTY_HEAD + 8 * _WORDS, padded, _live_property_bytes)
    for path in (Path(f"{properties}.strings"), Path(f"{properties}.arrays")):
        with path.open("rb") as file:
            size = int.from_bytes(file.read(4), "big")
        # The first record holds only the size of the others.
        _rewrite(path, size, padded, _live_content_bytes, first=1)


def _rewrite(
    path: Path, size: int, padded: bool, live_bytes: Callable[[np.ndarray], np.ndarray], first: int = 0
) -> None:
    """Zero each record from the length that `live_bytes` gives it, which is negative for a strange one."""
    used = _PAGE // size * size
    page = _PAGE if padded else used
    with path.open("r+b") as file:
        while chunk := file.read(page * _PAGES_AT_ONCE):
            pages = np.frombuffer(bytearray(chunk + bytes(-len(chunk) % page)), np.uint8).reshape(-1, page)
            records = pages[:, :used].reshape(-1, size)
            live = live_bytes(records)
            live[:first], first = size, 0
            if ((live < 0) | (live > size)).any():
                raise DatabaseError(f"{path} holds a record of a kind that graphevent does not know.")
            pages[:, :used] = np.where(np.arange(size) < live[:, None], records, 0).reshape(-1, used)
            if (zeroed := pages.tobytes()[: len(chunk)]) != chunk:
                file.seek(-len(chunk), os.SEEK_CUR)
                file.write(zeroed)
        file.flush()
        os.fsync(file.fileno())


def _live_content_bytes(records: np.ndarray) -> np.ndarray:
    length = records[:, 1:4].astype(np.int64) @ np.array([1 << 16, 1 << 8, 1])
    return np.where(records[:, 0] & _IN_USE, _CONTENT_HEAD + length, 0)


def _live_property_bytes(records: np.ndarray) -> np.ndarray:
    """Properties follow one another until a word that is zero, or the record's end."""
    words = np.ascontiguousarray(records[:, _PROPERTY_HEAD:]).view(">i8").astype(np.int64)
    taken = np.zeros(len(words), np.int64)
    for place in range(_WORDS):
        starts_here = (taken == place) & (words[:, place] != 0)
        needed = _words_of_property(words[starts_here, place])
        taken[starts_here] = np.where(needed > 0, place + needed, -_WORDS)
    return _PROPERTY_HEAD + 8 * taken


def _words_of_property(first_words: np.ndarray) -> np.ndarray:
    """0 for a word that starts no property."""

    def bits(lowest: int, count: int) -> np.ndarray:
        return first_words >> lowest & (1 << count) - 1

    kind = bits(24, 4)
    per_character = _BITS_PER_CHARACTER[bits(28, 5)]
    per_item = np.where(bits(38, 6), bits(38, 6), 64)
    # A date or a time of day that is small enough lies within the first word.
    inlined_time = np.isin(bits(28, 4), (1, 2)) & (bits(32, 1) == 1)
    words = {
        0: 0,
        _LONG: 2 - bits(28, 1),
        _DOUBLE: 2,
        _SHORT_STRING: np.where(per_character, (39 + per_character * bits(33, 6) + 63) // 64, 0),
        _SHORT_ARRAY: (44 + per_item * bits(32, 6) + 63) // 64,
        _POINT: 1 + bits(32, 4),
        _TEMPORAL: _TEMPORAL_WORDS[bits(28, 4)] - inlined_time,
        15: 0,
    }
    return np.select([kind == key for key in words], list(words.values()), default=1)
