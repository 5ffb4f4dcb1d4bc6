"""The single pass of Becker, Naaman and Gravano (2010), at a flat cost for each document.

Each document joins the cluster that the learned similarity likes best, or founds one if none reaches the
threshold. Unlike the paper's, it meets only a few candidates: recent clusters that share its terms, its
author, or its time and place.
"""

from typing import NamedTuple

import numpy as np

from graphevent.core.centroids import RECENT_CLUSTERS, Centroids, add_document, empty_centroids, touch
from graphevent.core.context import Context, place_cells
from graphevent.core.network import Network, forward, workspace_for
from graphevent.core.similarity import COSINE, FEATURES, FOLLOWS_AUTHOR, RIVAL_COSINE, compare
from graphevent.core.weights import BURSTY, WEIGHT, Weights
from graphevent.kernels import kernel
from graphevent.sparse import Rows, key_count, offer

_BY_TERMS = 4
_BY_KEY = (3, 1, 1)  # the author's, the time and place's, the hour's
MAX_CANDIDATES = _BY_TERMS + sum(_BY_KEY)
_FEATURE_COUNT = len(FEATURES)


class Pass(NamedTuple):
    """One entry for each document from `first` on."""

    founder: np.ndarray  # the first document of its cluster
    probability: np.ndarray  # with which it joined; NaN for a founder
    candidates: np.ndarray  # the founders of the clusters that it met, padded with -1; only if recorded
    features: np.ndarray  # what it saw of each; only if recorded


def single_pass(
    weights: Weights,
    context: Context,
    network: Network,
    threshold: float,
    first: int = 0,
    record: bool = False,
) -> Pass:
    """Cluster the documents from `first` on; earlier ones only lend their term statistics."""
    count = len(context.moment)
    recorded = count if record else 1
    result = Pass(
        np.arange(count),
        np.full(count, np.nan),
        np.full((recorded, MAX_CANDIDATES), -1, np.int64),
        np.zeros((recorded, MAX_CANDIDATES, _FEATURE_COUNT), np.float32),
    )
    keys = _context_keys(context, key_count(weights.vectors))
    recent = np.full((keys.max() + 1, RECENT_CLUSTERS), -1, np.int32)
    centroids = empty_centroids(count, len(weights.vectors.keys) - weights.vectors.offsets[first])
    _run(result, first, centroids, recent, keys, weights, context, network, float(threshold))
    return Pass(*(column[first:] for column in result))


def _context_keys(context: Context, vocabulary: int) -> np.ndarray:
    """Three more index keys for each document, numbered after the terms. The nameless share one."""
    when_and_where = place_cells(context.place, km=3) * 1_000_003 + (context.moment // 12).astype(np.int64)
    columns = []
    for values in (context.author, when_and_where, context.moment // 2):
        distinct, key = np.unique(values, return_inverse=True)
        columns.append(key + vocabulary)
        vocabulary += len(distinct)
    return np.column_stack(columns)


@kernel
def _by_terms(
    out: np.ndarray,
    document: int,
    vectors: Rows,
    moment: np.ndarray,
    latest: np.ndarray,
    recent: np.ndarray,
    shared: np.ndarray,
    met: np.ndarray,
    scores: np.ndarray,
) -> int:
    """The recent clusters that share the most weight with the document, nearer ones first."""
    count = 0
    for entry in range(vectors.offsets[document], vectors.offsets[document + 1]):
        weight = vectors.values[entry, WEIGHT] * (
            vectors.values[entry, WEIGHT] + vectors.values[entry, BURSTY]
        )
        for place in range(RECENT_CLUSTERS):
            cluster = recent[vectors.keys[entry], place]
            if cluster < 0:
                break
            if shared[cluster] == 0:
                met[count] = cluster
                count += 1
            shared[cluster] += weight + 1e-9
    held = 0
    for position in range(count):
        cluster = met[position]
        gap = abs(moment[document] - moment[latest[cluster]])
        score = shared[cluster] * (0.25 + 24 / (24 + gap))
        if held < len(out) or score > scores[held - 1]:
            held = offer(cluster, score, out, scores, held)
        shared[cluster] = 0
    return held


@kernel
def _run(
    result: Pass,
    first: int,
    centroids: Centroids,
    recent: np.ndarray,
    keys: np.ndarray,
    weights: Weights,
    context: Context,
    network: Network,
    threshold: float,
) -> None:
    vectors, documents = weights.vectors, len(keys)
    shared, met, scores = np.zeros(documents), np.empty(documents, np.int64), np.empty(_BY_TERMS)
    units = workspace_for(network)
    for document in range(first, documents):
        line = min(document, len(result.candidates) - 1)
        candidates, features = result.candidates[line], result.features[line]
        count = _by_terms(
            candidates[:_BY_TERMS],
            document,
            vectors,
            context.moment,
            centroids.latest,
            recent,
            shared,
            met,
            scores,
        )
        for kind in range(len(_BY_KEY)):
            for place in range(_BY_KEY[kind]):
                cluster = recent[keys[document, kind], place]
                wanted = cluster >= 0
                for other in range(count):
                    wanted &= candidates[other] != cluster
                if wanted:
                    candidates[count] = cluster
                    count += 1

        best_cosine = second_cosine = np.float32(0)
        for place in range(count):
            compare(features[place], document, candidates[place], centroids, weights, context)
            second_cosine = max(second_cosine, min(best_cosine, features[place, COSINE]))
            best_cosine = max(best_cosine, features[place, COSINE])
        chosen, best = document, threshold
        for place in range(count):
            features[place, FOLLOWS_AUTHOR] = recent[keys[document, 0], 0] == candidates[place]
            features[place, RIVAL_COSINE] = (
                second_cosine if features[place, COSINE] == best_cosine else best_cosine
            )
            probability = 1 / (1 + np.exp(-np.float64(forward(network, features[place], units))))
            if probability > best:
                chosen, best = candidates[place], probability
                result.founder[document], result.probability[document] = chosen, best

        add_document(centroids, chosen, document, vectors, context)
        for entry in range(vectors.offsets[document], vectors.offsets[document + 1]):
            touch(recent, vectors.keys[entry], chosen)
        for kind in range(len(_BY_KEY)):
            touch(recent, keys[document, kind], chosen)
