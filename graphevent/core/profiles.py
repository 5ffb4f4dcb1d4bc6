"""A cluster's profile: the bounded summary that merging reads in place of its documents."""

import zlib
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core.context import Context
from graphevent.core.weights import BURSTY, WEIGHT, Weights
from graphevent.sparse import Rows, add_up, gather, offsets_of, strongest

MAX_TERMS = 48
MAX_AUTHORS = 32
HOLDERS = 2  # the column after WEIGHT and BURSTY

FACTS = np.dtype(
    [
        ("documents", "<f4"),
        ("authors", "<f4"),
        ("moment", "<f8", 3),  # an early, the middle and a late one, in hours since 1970
        ("uploaded", "<f8", 3),
        ("with_taken", "<f4"),  # how many documents have a time taken
        ("with_place", "<f4"),
        ("place", "<f8", 3),  # the sum of their points on the unit sphere
        ("reach", "<f4"),
        ("crowd", "<f4"),
        ("term_count", "<u2"),
        ("author_count", "<u2"),
    ]
)
_TERM = np.dtype([("key", "<u4"), ("values", "<f4", 3)])
_AUTHOR = np.dtype([("key", "<u4"), ("values", "<f4", (1,))])


class Profiles(NamedTuple):
    """One row for each cluster. Keys are hashes, so profiles of different windows can be compared."""

    facts: np.ndarray  # FACTS
    terms: Rows  # summed over the documents: WEIGHT, BURSTY, and how many hold the term
    authors: Rows  # documents by each


def stored_keys(stems: np.ndarray) -> np.ndarray:
    """The 32 bits by which stored summaries know each term."""
    return ((stems * 0x2545F4914F6CDD1D) >> 32) & 0xFFFFFFFF


def profile_clusters(
    cluster_of: np.ndarray, authors: pl.Series, stems: np.ndarray, weights: Weights, context: Context
) -> Profiles:
    """Profile clusters numbered from 0. Documents of cluster -1 only lent their term statistics."""
    count = int(cluster_of.max()) + 1
    rows = np.flatnonzero(cluster_of >= 0)
    cluster = cluster_of[rows]

    vectors = weights.vectors
    counted = vectors._replace(
        values=np.column_stack([vectors.values, np.ones(len(vectors.keys), np.float32)])
    )
    terms = add_up(counted, np.where(cluster_of < 0, count, cluster_of), count + 1)
    terms = terms._replace(offsets=terms.offsets[:-1])
    terms = strongest(terms, terms.values[:, WEIGHT] + terms.values[:, BURSTY], MAX_TERMS)

    named = rows[context.author[rows] >= 0]
    people = gather(cluster_of[named], context.author[named], np.ones((len(named), 1)), count)
    top_people = strongest(people, people.values[:, 0], MAX_AUTHORS)
    author_hashes = np.array(
        [zlib.crc32(name.encode()) for name in authors.drop_nulls().unique().sort()], np.int64
    )

    facts = np.zeros(count, FACTS)
    facts["documents"], facts["authors"] = np.bincount(cluster), np.diff(people.offsets)
    facts["moment"] = _early_middle_late(cluster, context.moment[rows], count)
    facts["uploaded"] = _early_middle_late(cluster, context.uploaded[rows], count)
    facts["with_taken"] = np.bincount(cluster, context.has_taken[rows])
    facts["with_place"] = np.bincount(cluster, ~np.isnan(context.place[rows, 0]))
    facts["place"] = np.column_stack([np.bincount(cluster, x) for x in np.nan_to_num(context.place[rows]).T])
    facts["reach"] = weights.reach
    facts["crowd"] = np.bincount(cluster, weights.crowd[rows]) / facts["documents"]
    facts["term_count"], facts["author_count"] = np.diff(terms.offsets), np.diff(top_people.offsets)
    return Profiles(
        facts,
        terms._replace(keys=stored_keys(stems)[terms.keys]),
        top_people._replace(keys=author_hashes[top_people.keys]),
    )


def _early_middle_late(cluster: np.ndarray, times: np.ndarray, count: int) -> np.ndarray:
    known = np.bincount(cluster, ~np.isnan(times), count)
    places = np.round(np.maximum(known - 1, 0)[:, None] * [0.1, 0.5, 0.9]).astype(np.int64)
    return times[np.lexsort((times, cluster))][offsets_of(np.bincount(cluster))[:-1, None] + places]


def pack(profiles: Profiles) -> list[bytes]:
    """Each profile as the bytes that its Cluster node stores. The layout is part of the graph's format."""
    facts = profiles.facts.tobytes()
    parts = [[facts[start : start + FACTS.itemsize] for start in range(0, len(facts), FACTS.itemsize)]]
    for rows, layout in ((profiles.terms, _TERM), (profiles.authors, _AUTHOR)):
        records = np.empty(len(rows.keys), layout)
        records["key"], records["values"] = rows.keys, rows.values
        data = records.tobytes()
        parts.append([data[start:end] for start, end in pairwise((rows.offsets * layout.itemsize).tolist())])
    return [b"".join(pieces) for pieces in zip(*parts, strict=True)]


def unpack(packed: Sequence[bytes]) -> Profiles:
    facts = np.frombuffer(b"".join([profile[: FACTS.itemsize] for profile in packed]), FACTS)
    ends = (FACTS.itemsize + facts["term_count"].astype(np.int64) * _TERM.itemsize).tolist()
    terms = [profile[FACTS.itemsize : end] for profile, end in zip(packed, ends, strict=True)]
    authors = [profile[end:] for profile, end in zip(packed, ends, strict=True)]
    return Profiles(
        facts, _rows(terms, _TERM, facts["term_count"]), _rows(authors, _AUTHOR, facts["author_count"])
    )


def _rows(pieces: list[bytes], layout: np.dtype, lengths: np.ndarray) -> Rows:
    records = np.frombuffer(b"".join(pieces), layout)
    return Rows(offsets_of(lengths), records["key"].astype(np.int64), records["values"].copy())
