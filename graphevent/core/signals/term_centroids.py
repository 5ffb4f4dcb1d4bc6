"""Terms in the pass: each cluster's summed vector, and the inverted index that proposes candidates."""

from typing import NamedTuple

import numpy as np

from graphevent.core import tuning
from graphevent.core.signals.recent import Growing, touch
from graphevent.core.weights import BURSTY, WEIGHT
from graphevent.hashing import EMPTY, empty_table, pair_key, slot_of
from graphevent.kernels import kernel
from graphevent.sparse import Rows, key_count, offer

FEATURES = (
    "cosine",
    "bursty_cosine",
    "contained",
    "bursty_overlap",
    "shared_terms",
    "terms",
    "document_burst",
    "cluster_burst",
    "cohesion",
    "rival_cosine",
)


class Centroids(NamedTuple):
    vectors: Rows
    moment: np.ndarray
    table: np.ndarray  # keyed by a cluster and a term
    sums: np.ndarray  # for each slot of the table: WEIGHT and BURSTY
    squares: np.ndarray  # for each cluster, the squared lengths of its two summed vectors
    recent: np.ndarray  # for each term, its latest clusters
    # Room for `propose` to work in.
    shared: np.ndarray
    met: np.ndarray
    scores: np.ndarray


def empty_centroids(vectors: Rows, moment: np.ndarray, borrowed: int) -> Centroids:
    table, count = empty_table(len(vectors.keys) - int(vectors.offsets[borrowed])), len(moment)
    return Centroids(
        vectors,
        moment,
        table,
        sums=np.zeros((len(table), 2), np.float32),
        squares=np.zeros((count, 2)),
        recent=np.full((key_count(vectors), tuning.RECENT_CLUSTERS), -1, np.int32),
        shared=np.zeros(count),
        met=np.empty(count, np.int64),
        scores=np.empty(tuning.MET_BY_TERMS),
    )


@kernel
def propose(state: Centroids, document: int, clusters: Growing, candidates: np.ndarray) -> int:
    """Start the candidates with the recent clusters that share the most weight, nearer ones first."""
    vectors, shared, met, scores = state.vectors, state.shared, state.met, state.scores
    count = 0
    for entry in range(vectors.offsets[document], vectors.offsets[document + 1]):
        weight = vectors.values[entry, WEIGHT]
        weight *= weight + vectors.values[entry, BURSTY]
        for place in range(state.recent.shape[1]):
            cluster = state.recent[vectors.keys[entry], place]
            if cluster < 0:
                break
            if shared[cluster] == 0:
                met[count] = cluster
                count += 1
            shared[cluster] += weight + 1e-9
    best, held = candidates[: len(scores)], 0
    for position in range(count):
        cluster = met[position]
        gap = abs(state.moment[document] - state.moment[clusters.latest[cluster]])
        score = shared[cluster] * (0.25 + 24 / (24 + gap))
        if held < len(best) or score > scores[held - 1]:
            held = offer(cluster, score, best, scores, held)
        shared[cluster] = 0
    return held


@kernel
def compare(state: Centroids, document: int, clusters: Growing, met: np.ndarray, out: np.ndarray) -> None:
    vectors = state.vectors
    first, last = vectors.offsets[document], vectors.offsets[document + 1]
    best = second = np.float32(0)
    for place in range(len(met)):
        cluster, row = met[place], out[place]
        dot = bursty_dot = contained = bursty_square = shared = 0.0
        for entry in range(first, last):
            weight, bursty = vectors.values[entry, WEIGHT], vectors.values[entry, BURSTY]
            bursty_square += bursty * bursty
            slot = slot_of(state.table, pair_key(cluster, vectors.keys[entry]))
            if state.table[slot] != EMPTY:
                dot += weight * state.sums[slot, WEIGHT]
                bursty_dot += bursty * state.sums[slot, BURSTY]
                contained += weight * weight
                shared += 1
        length = np.sqrt(state.squares[cluster, WEIGHT]) + 1e-6
        bursty_length = np.sqrt(state.squares[cluster, BURSTY])
        row.cosine = dot / length
        row.bursty_cosine = bursty_dot / (bursty_length * np.sqrt(bursty_square) + 1e-6)
        row.contained = contained
        row.bursty_overlap = np.sqrt(bursty_dot / length)
        row.shared_terms = np.log(np.float32(1 + shared))
        row.terms = np.log(np.float32(1 + last - first))
        row.document_burst = np.sqrt(bursty_square)
        row.cluster_burst = bursty_length / length
        row.cohesion = length / clusters.size[cluster]
        best, second = max(best, row.cosine), max(second, min(best, row.cosine))
    for place in range(len(met)):
        out[place].rival_cosine = second if out[place].cosine == best else best


@kernel
def add(state: Centroids, document: int, cluster: int) -> None:
    vectors = state.vectors
    for entry in range(vectors.offsets[document], vectors.offsets[document + 1]):
        key = pair_key(cluster, vectors.keys[entry])
        slot = slot_of(state.table, key)
        state.table[slot] = key
        for column in (WEIGHT, BURSTY):
            value = vectors.values[entry, column]
            state.squares[cluster, column] += value * (2 * state.sums[slot, column] + value)
            state.sums[slot, column] += value
        touch(state.recent, vectors.keys[entry], cluster)
