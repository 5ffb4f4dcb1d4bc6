"""A cluster's digest: a few short excerpts, each with its author, time and point.

A *person* is one author, or one document that has none. A digest keeps the people whose hashes are lowest.
That is a fair sample, and the lowest of several digests are the lowest of all their documents together, so
an event has the same sample however its documents were cut into clusters.
"""

import numpy as np
import polars as pl

from graphevent.core.context import Context
from graphevent.core.weights import WEIGHT
from graphevent.core.window import Window
from graphevent.kernels import kernel
from graphevent.sparse import Rows, key_count, offsets_of
from graphevent.summaries.digest_format import (
    CHARACTERS,
    EXCERPT,
    HEADER,
    ONLY_COPIED,
    SEPARATOR,
    VERSION_2,
    Digests,
    pack_digests,
)
from graphevent.summaries.onsets import onsets
from graphevent.summaries.witnesses import find_witnesses

MAX_PEOPLE = 32
MAX_POSTERS = 96  # posts vary more than captions do
# With fewer people than this, each gives several excerpts, from different times.
FEW_EXCERPTS = 4
_LATE_UPLOAD_HOURS = 30 * 24

# How far to believe an excerpt's moment.
UPLOADED, TAKEN_LONG_BEFORE, TAKEN = 1, 2, 4


def digest_clusters(window: Window, cluster_of: np.ndarray) -> list[bytes]:
    """The bytes that each Cluster stores. Documents of cluster -1 only lent their term statistics."""
    documents, context = window.documents, window.context
    witnesses = find_witnesses(documents, context)
    rows = np.flatnonzero(cluster_of >= 0)
    rows = rows[np.lexsort((context.moment[rows], cluster_of[rows]))]
    cluster, moments = cluster_of[rows].astype(np.int64), context.moment[rows]
    starts = offsets_of(np.bincount(cluster))

    # A person counts for as much as their best document in the cluster.
    pairs, pair = np.unique(cluster << 32 | witnesses.person[rows], return_inverse=True)
    credit = np.zeros(len(pairs))
    np.maximum.at(credit, pair, witnesses.credit[rows])
    person = witnesses.person[rows] | ONLY_COPIED * (credit[pair] == 0)
    order = np.argsort(cluster << 32 | person, kind="stable")
    rows, pair, person = rows[order], pair[order], person[order]

    vectors = window.weights.vectors
    merit = _typicality(vectors, rows, starts, key_count(vectors))
    # A title in words can name an event, which the most typical tags seldom do.
    merit *= 1 + documents["title"].str.contains(r"\p{L}\p{L} \p{L}").fill_null(False).to_numpy()[rows]
    of_posts = np.bincount(cluster, witnesses.is_post[rows]) > np.diff(starts) / 2
    limits = np.where(of_posts, MAX_POSTERS, MAX_PEOPLE)
    counts, first, last, best, located = _choose(starts, person, merit, context.place[rows, 0], limits)

    texts = _texts(witnesses.texts[rows[best]])
    excerpts = np.zeros(len(best), EXCERPT)
    excerpts["person"], excerpts["documents"] = person[best], last - first + 1
    excerpts["moment"], excerpts["clock"] = context.moment[rows[best]], _clocks(context)[rows[best]]
    excerpts["ends"] = context.moment[rows[np.column_stack([first, last])]]
    excerpts["point"] = documents.select("latitude", "longitude")[rows[located]].to_numpy()
    excerpts["bytes"] = texts.str.len_bytes().to_numpy()
    excerpts["author"] = witnesses.author[rows[best]]
    excerpts["credit"], excerpts["rising"] = credit[pair[best]], witnesses.rising[rows[best]]

    headers = np.zeros(len(counts), HEADER)
    headers["version"], headers["excerpts"] = VERSION_2, counts
    headers["anonymous"] = np.bincount(cluster, context.author[rows] < 0)
    headers["ends"] = moments[np.column_stack([starts[:-1], starts[1:] - 1])]
    headers["onset"] = onsets(starts, moments, np.ones(len(moments)))
    headers["people"], headers["credit"] = np.bincount(pairs >> 32), np.bincount(pairs >> 32, credit)
    headers["window_people"] = pl.Series(witnesses.person).n_unique()
    headers["window_accounts"] = min(witnesses.accounts, 255)
    headers["of_posts"], headers["by_post"] = of_posts, of_posts & witnesses.by_post
    return pack_digests(Digests(headers, excerpts, texts.str.join("").item().encode()))


def _clocks(context: Context) -> np.ndarray:
    late = context.uploaded - context.moment > _LATE_UPLOAD_HOURS
    return np.select([context.has_taken == 0, late], [UPLOADED, TAKEN_LONG_BEFORE], TAKEN)


def _texts(documents: pl.DataFrame) -> pl.Series:
    fields = [
        (pl.col(name).list.join(",") if name == "tags" else pl.col(name))
        .fill_null("")
        .str.slice(0, characters)
        .str.replace_all(SEPARATOR, " ", literal=True)
        for name, characters in CHARACTERS.items()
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
def _choose(
    starts: np.ndarray, person: np.ndarray, merit: np.ndarray, place: np.ndarray, limits: np.ndarray
) -> tuple:
    """Cut each kept person's documents into stretches.

    Returns how many each cluster has, and each one's first, last and best document, and one with a point.
    """
    counts, found = np.zeros(len(starts) - 1, np.int64), np.empty((4, len(person)), np.int64)
    runs = np.empty(MAX_POSTERS + 1, np.int64)
    used = 0
    for cluster in range(len(counts)):
        people, position = 0, starts[cluster]
        while position < starts[cluster + 1] and people < limits[cluster]:
            runs[people] = position
            while position < starts[cluster + 1] and person[position] == person[runs[people]]:
                position += 1
            people += 1
        runs[people] = position
        for run in range(people):
            length = runs[run + 1] - runs[run]
            parts = min(length, max(1, FEW_EXCERPTS // people))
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
