"""A cluster's digest: a few short excerpts, each with its author, time and point.

A *voice* is one author, or one document that has none. A digest keeps the voices whose hashes are lowest.
That is a fair sample, and the lowest of several digests are the lowest of all their documents together, so
an event hears the same voices however its documents were cut into windows and clusters.
"""

import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core.context import Context
from graphevent.core.weights import WEIGHT
from graphevent.core.window import Window
from graphevent.kernels import kernel
from graphevent.sparse import Rows, key_count, offsets_of

MAX_VOICES = 32
# With fewer voices than this, each gives several excerpts from different parts of its visit.
FEW_EXCERPTS = 4
SEPARATOR = "\x1f"
_CHARACTERS = {"title": 100, "tags": 300, "description": 200}
FIELDS = (*_CHARACTERS, "id")
_LATE_UPLOAD_HOURS = 30 * 24

# How far to believe an excerpt's moment.
UPLOADED, TAKEN_LONG_BEFORE, TAKEN = 1, 2, 4

# The layouts are part of the graph's format. Times are hours since 1970.
HEADER = np.dtype([("excerpts", "u1"), ("nameless", "<u4"), ("window_voices", "<u4"), ("ends", "<f8", 2)])
EXCERPT = np.dtype(
    [
        ("voice", "<u4"),
        ("documents", "<u4"),  # how many of this voice's documents it stands for
        ("moment", "<f8"),
        ("ends", "<f8", 2),  # the first and last moment of those documents
        ("clock", "u1"),
        ("point", "<f4", 2),  # latitude and longitude
        ("bytes", "<u4"),  # the length of its text
    ]
)


class Digests(NamedTuple):
    headers: np.ndarray  # HEADER, one for each cluster
    excerpts: np.ndarray  # EXCERPT, cluster by cluster
    text: bytes  # each excerpt's FIELDS in turn


def digest_clusters(window: Window, cluster_of: np.ndarray) -> list[bytes]:
    """The bytes that each Cluster stores. Documents of cluster -1 only lent their term statistics."""
    documents, context = window.documents, window.context
    voice = _voices(documents, context.author)
    rows = np.flatnonzero(cluster_of >= 0)
    rows = rows[np.argsort(context.moment[rows], kind="stable")]
    rows = rows[np.argsort(cluster_of[rows].astype(np.int64) << 32 | voice[rows], kind="stable")]
    starts = offsets_of(np.bincount(cluster_of[rows]))

    vectors = window.weights.vectors
    merit = _typicality(vectors, rows, starts, key_count(vectors))
    # A title in words can name an event, which the most typical tags seldom do.
    merit *= 1 + documents["title"].str.contains(r"\p{L}\p{L} \p{L}").fill_null(False).to_numpy()[rows]
    counts, first, last, best, located = _choose(starts, voice[rows], merit, context.place[rows, 0])

    texts = _texts(documents[rows[best]])
    excerpts = np.zeros(len(best), EXCERPT)
    excerpts["voice"], excerpts["documents"] = voice[rows[best]], last - first + 1
    excerpts["moment"], excerpts["clock"] = context.moment[rows[best]], _clocks(context)[rows[best]]
    excerpts["ends"] = context.moment[rows[np.column_stack([first, last])]]
    excerpts["point"] = documents.select("latitude", "longitude")[rows[located]].to_numpy()
    excerpts["bytes"] = texts.str.len_bytes().to_numpy()

    headers = np.zeros(len(counts), HEADER)
    headers["excerpts"], headers["window_voices"] = counts, pl.Series(voice).n_unique()
    headers["nameless"] = np.bincount(cluster_of[rows], context.author[rows] < 0)
    for side, extreme in enumerate((np.minimum, np.maximum)):
        headers["ends"][:, side] = extreme.reduceat(context.moment[rows], starts[:-1])
    return _pack(Digests(headers, excerpts, texts.str.join("").item().encode()))


def _voices(documents: pl.DataFrame, author: np.ndarray) -> np.ndarray:
    nameless = author < 0
    names = [*documents["author"].drop_nulls().unique().sort(), *documents["id"].filter(nameless)]
    hashes = np.fromiter(map(zlib.crc32, map(str.encode, names)), np.int64, len(names))
    return hashes[np.where(nameless, author.max() + np.cumsum(nameless), author)]


def _clocks(context: Context) -> np.ndarray:
    late = context.uploaded - context.moment > _LATE_UPLOAD_HOURS
    return np.select([context.has_taken == 0, late], [UPLOADED, TAKEN_LONG_BEFORE], TAKEN)


def _texts(documents: pl.DataFrame) -> pl.Series:
    fields = [
        (pl.col(name).list.join(",") if name == "tags" else pl.col(name))
        .fill_null("")
        .str.slice(0, characters)
        .str.replace_all(SEPARATOR, " ", literal=True)
        for name, characters in _CHARACTERS.items()
    ]
    return documents.select(pl.concat_str(*fields, "id", separator=SEPARATOR)).to_series()


@kernel
def _typicality(vectors: Rows, rows: np.ndarray, starts: np.ndarray, vocabulary: int) -> np.ndarray:
    """For documents listed cluster by cluster, each one's product with its cluster's summed weights."""
    total, typicality = np.zeros(vocabulary, np.float32), np.zeros(len(rows))
    for cluster in range(len(starts) - 1):
        for step in range(3):
            for position in range(starts[cluster], starts[cluster + 1]):
                for entry in range(vectors.offsets[rows[position]], vectors.offsets[rows[position] + 1]):
                    term, weight = vectors.keys[entry], vectors.values[entry, WEIGHT]
                    if step == 0:
                        total[term] += weight
                    elif step == 1:
                        typicality[position] += total[term] * weight
                    else:
                        total[term] = 0
    return typicality


@kernel
def _choose(starts: np.ndarray, voice: np.ndarray, merit: np.ndarray, place: np.ndarray) -> tuple:
    """Cut each kept voice's documents into stretches.

    Returns how many each cluster has, and each one's first, last and best document, and one with a point.
    """
    counts, found = np.zeros(len(starts) - 1, np.int64), np.empty((4, len(voice)), np.int64)
    runs = np.empty(MAX_VOICES + 1, np.int64)
    used = 0
    for cluster in range(len(counts)):
        voices, position = 0, starts[cluster]
        while position < starts[cluster + 1] and voices < MAX_VOICES:
            runs[voices] = position
            while position < starts[cluster + 1] and voice[position] == voice[runs[voices]]:
                position += 1
            voices += 1
        runs[voices] = position
        for run in range(voices):
            length = runs[run + 1] - runs[run]
            parts = min(length, max(1, FEW_EXCERPTS // voices))
            counts[cluster] += parts
            for part in range(parts):
                first, end = runs[run] + length * part // parts, runs[run] + length * (part + 1) // parts
                best = located = first
                for position in range(first, end):
                    if merit[position] > merit[best]:
                        best = position
                    if not np.isnan(place[position]):
                        located = position
                found[0, used], found[1, used], found[2, used], found[3, used] = first, end - 1, best, located
                used += 1
    return counts, found[0, :used], found[1, :used], found[2, :used], found[3, :used]


def _pack(digests: Digests) -> list[bytes]:
    offsets = offsets_of(digests.headers["excerpts"])
    parts = (
        (digests.headers.tobytes(), np.arange(len(offsets)) * HEADER.itemsize),
        (digests.excerpts.tobytes(), offsets * EXCERPT.itemsize),
        (digests.text, offsets_of(digests.excerpts["bytes"])[offsets]),
    )
    pieces = ([data[start:end] for start, end in pairwise(cuts.tolist())] for data, cuts in parts)
    return list(map(b"".join, zip(*pieces, strict=True)))


def unpack_digests(packed: Sequence[bytes]) -> Digests:
    head = HEADER.itemsize
    headers = np.frombuffer(b"".join([digest[:head] for digest in packed]), HEADER)
    ends = (head + headers["excerpts"].astype(np.int64) * EXCERPT.itemsize).tolist()
    excerpts = b"".join([digest[head:end] for digest, end in zip(packed, ends, strict=True)])
    text = b"".join([digest[end:] for digest, end in zip(packed, ends, strict=True)])
    return Digests(headers, np.frombuffer(excerpts, EXCERPT), text)
