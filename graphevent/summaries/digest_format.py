"""The bytes in which a Cluster stores its digest. Times are hours since 1970."""

from collections.abc import Sequence
from itertools import compress, pairwise
from operator import add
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

# Most clusters of a raw stream are one document. Its digest has each fact once, then its rising words, and
# then its text.
_LONE_VERSION = 0x83
_OF_LONE_HEADER = ["anonymous", "window_people", "window_accounts", "of_posts", "by_post"]
_OF_LONE_EXCERPT = ["person", "author", "moment", "clock", "point", "credit", "rising"]
_LONE = np.dtype(
    [
        ("version", "u1"),
        ("length", "u1"),  # up to the last rising word that it has
        ("anonymous", "u1"),
        *((name, HEADER[name]) for name in _OF_LONE_HEADER[1:]),
        *((name, EXCERPT[name]) for name in _OF_LONE_EXCERPT),
    ]
)


class Digests(NamedTuple):
    headers: np.ndarray  # HEADER, one for each cluster
    excerpts: np.ndarray  # EXCERPT, cluster by cluster
    text: bytes  # each excerpt's FIELDS in turn


def pack_digests(digests: Digests) -> list[bytes]:
    headers, excerpts, text = digests
    offsets = offsets_of(headers["excerpts"])
    is_lone = (headers["excerpts"] == 1) & (excerpts["documents"][offsets[:-1]] == 1)
    lone = np.zeros(is_lone.sum(), _LONE)
    lone[_OF_LONE_HEADER] = headers[is_lone][_OF_LONE_HEADER]
    lone[_OF_LONE_EXCERPT] = excerpts[offsets[:-1][is_lone]][_OF_LONE_EXCERPT]
    unused = (np.cumsum(lone["rising"][:, ::-1] != 0, axis=1) == 0).sum(axis=1)
    lone["version"], lone["length"] = _LONE_VERSION, _LONE.itemsize - 4 * unused

    def cut(rows: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> list[bytes]:
        data, starts = rows.tobytes(), starts * rows.itemsize
        return [
            data[start:end] for start, end in zip(starts.tolist(), (starts + lengths).tolist(), strict=True)
        ]

    others = np.flatnonzero(~is_lone)
    heads = cut(headers, others, np.array(HEADER.itemsize))
    bodies = cut(excerpts, offsets[others], np.diff(offsets)[others] * EXCERPT.itemsize)
    fronts = map(add, heads, bodies), iter(cut(lone, np.arange(len(lone)), lone["length"]))
    spans = pairwise(offsets_of(excerpts["bytes"])[offsets].tolist())
    return [
        next(fronts[alone]) + text[start:end]
        for alone, (start, end) in zip(is_lone.tolist(), spans, strict=True)
    ]


def unpack_digests(packed: Sequence[bytes]) -> Digests:
    """Digests of any version, in the layout of version 2."""
    if old := [digest for digest in packed if digest[0] < VERSION_2]:
        upgraded = iter(pack_digests(_upgrade(_unpack(old, np.dtype(_HEADER_1), np.dtype(_EXCERPT_1)))))
        packed = [digest if digest[0] >= VERSION_2 else next(upgraded) for digest in packed]
    is_lone = np.array([digest[0] == _LONE_VERSION for digest in packed], np.bool_)
    lone = _unpack_lone(list(compress(packed, is_lone.tolist())))
    others = _unpack(list(compress(packed, (~is_lone).tolist())), HEADER, EXCERPT)
    headers = _interleaved(is_lone, lone.headers, others.headers)
    is_lone = np.repeat(is_lone, headers["excerpts"])
    excerpts = _interleaved(is_lone, lone.excerpts, others.excerpts)
    texts = (np.frombuffer(part.text, np.uint8) for part in (lone, others))
    return Digests(headers, excerpts, _interleaved(np.repeat(is_lone, excerpts["bytes"]), *texts).tobytes())


def _interleaved(is_first: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    # As plain bytes, since numpy copies records field by field.
    rows = np.empty(len(is_first), f"V{first.itemsize}")
    rows[is_first], rows[~is_first] = first.view(rows.dtype), second.view(rows.dtype)
    return rows.view(first.dtype)


def _unpack_lone(packed: Sequence[bytes]) -> Digests:
    lone = np.array([digest[: digest[1]] for digest in packed], f"S{_LONE.itemsize}").view(_LONE)
    texts = [digest[digest[1] :] for digest in packed]
    headers, excerpts = np.zeros(len(lone), HEADER), np.zeros(len(lone), EXCERPT)
    headers[_OF_LONE_HEADER], excerpts[_OF_LONE_EXCERPT] = lone[_OF_LONE_HEADER], lone[_OF_LONE_EXCERPT]
    headers["version"], headers["onset"], headers["credit"] = VERSION_2, lone["moment"], lone["credit"]
    headers["excerpts"] = headers["people"] = excerpts["documents"] = 1
    headers["ends"] = excerpts["ends"] = lone["moment"][:, None]
    excerpts["bytes"] = list(map(len, texts))
    return Digests(headers, excerpts, b"".join(texts))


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
