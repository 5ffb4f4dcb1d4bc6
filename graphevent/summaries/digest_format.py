"""The bytes in which a Cluster stores its digest. Times are hours since 1970."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from graphevent.sparse import offsets_of

# An excerpt's text is these fields, cut to so many characters, and then its document's id.
CHARACTERS = {"title": 100, "tags": 300, "description": 200}
FIELDS = (*CHARACTERS, "id")
SEPARATOR = "\x1f"
RISING_WORDS = 12
# Set in the hash of a person who only copied others, so that a sample takes them last.
ONLY_COPIED = 1 << 31

# Version 1 had no mark. It began with its number of excerpts, which is at most 32.
VERSION_2 = 0x82
_HEADER_1 = [("excerpts", "u1"), ("anonymous", "<u4"), ("window_people", "<u4"), ("ends", "<f8", 2)]
_EXCERPT_1 = [
    ("person", "<u4"),  # a hash
    ("documents", "<u4"),  # how many of this person's documents it stands for
    ("moment", "<f8"),
    ("ends", "<f8", 2),  # the first and last moment of those documents
    ("clock", "u1"),
    ("point", "<f4", 2),  # latitude and longitude
    ("bytes", "<u4"),  # the length of its text
]
HEADER = np.dtype(
    [
        ("version", "u1"),
        *_HEADER_1,
        ("onset", "<f8"),
        ("people", "<u4"),
        ("credit", "<f4"),  # the sum over those people
        ("window_accounts", "u1"),  # how many made most of the window, up to 255
        ("of_posts", "?"),  # as against photos, for which copies and rising words are not sought
        ("by_post", "?"),  # whether each post counts as a person
    ]
)
EXCERPT = np.dtype([*_EXCERPT_1, ("author", "<u4"), ("credit", "<f4"), ("rising", "<u4", RISING_WORDS)])


class Digests(NamedTuple):
    headers: np.ndarray  # HEADER, one for each cluster
    excerpts: np.ndarray  # EXCERPT, cluster by cluster
    text: bytes  # each excerpt's FIELDS in turn


def pack_digests(digests: Digests) -> list[bytes]:
    offsets = offsets_of(digests.headers["excerpts"])
    parts = (
        (digests.headers.tobytes(), np.arange(len(offsets)) * HEADER.itemsize),
        (digests.excerpts.tobytes(), offsets * EXCERPT.itemsize),
        (digests.text, offsets_of(digests.excerpts["bytes"])[offsets]),
    )
    pieces = ([data[start:end] for start, end in pairwise(cuts.tolist())] for data, cuts in parts)
    return list(map(b"".join, zip(*pieces, strict=True)))


def unpack_digests(packed: Sequence[bytes]) -> Digests:
    """Digests of either version, in the layout of the latest."""
    if old := [digest for digest in packed if digest[0] != VERSION_2]:
        upgraded = iter(pack_digests(_upgrade(_unpack(old, np.dtype(_HEADER_1), np.dtype(_EXCERPT_1)))))
        packed = [digest if digest[0] == VERSION_2 else next(upgraded) for digest in packed]
    return _unpack(packed, HEADER, EXCERPT)


def _unpack(packed: Sequence[bytes], header: np.dtype, excerpt: np.dtype) -> Digests:
    head = header.itemsize
    headers = np.frombuffer(b"".join([digest[:head] for digest in packed]), header)
    ends = (head + headers["excerpts"].astype(np.int64) * excerpt.itemsize).tolist()
    excerpts = b"".join([digest[head:end] for digest, end in zip(packed, ends, strict=True)])
    text = b"".join([digest[end:] for digest, end in zip(packed, ends, strict=True)])
    return Digests(headers, np.frombuffer(excerpts, excerpt), text)


def _upgrade(old: Digests) -> Digests:
    """Version 1 knew nothing of copies or accounts, so everyone counts in full, as one of many."""
    headers, excerpts = np.zeros(len(old.headers), HEADER), np.zeros(len(old.excerpts), EXCERPT)
    headers[list(old.headers.dtype.names or ())] = old.headers
    headers["version"], headers["onset"], headers["window_accounts"] = VERSION_2, headers["ends"][:, 0], 255
    headers["people"] = headers["credit"] = headers["excerpts"]
    excerpts[list(old.excerpts.dtype.names or ())] = old.excerpts
    excerpts["person"] >>= 1
    excerpts["author"], excerpts["credit"] = excerpts["person"], 1
    return Digests(headers, excerpts, old.text)
