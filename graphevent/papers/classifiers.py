"""Classification-based similarity (section 6): the four training samples, and the two classifiers."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MinMaxScaler, normalize
from sklearn.svm import SVC

from graphevent.papers.methods import Clusterer
from graphevent.papers.names import PLACE, TIME
from graphevent.papers.obstacles import NotPossibleError
from graphevent.papers.proximity import place_proximity, time_proximity
from graphevent.papers.representations import Representation

FIRST_DOCUMENTS = 500
SUBSAMPLE = 0.1
RANDOM_PAIRS = 10_000
# A tenth of a tiny sample would be a handful of pairs.
MIN_PAIRS = 100


def sample_pairs(sampling: str, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Documents, and for each another document (DD) or an event (DC). The first half are the positive pairs.

    `events` numbers each document's event, from 0 with no gaps.
    """
    random = np.random.default_rng(0)
    centroids = sampling.endswith("DC")
    if not events.any():
        raise NotPossibleError("the training set holds a single event, so there is no negative pair")
    if not centroids and np.bincount(events).max() < 2:
        raise NotPossibleError("no event of the training set has two documents, so there is no positive pair")
    return (_earliest if sampling.startswith("TIME") else _at_random)(events, centroids, random)


def _earliest(events: np.ndarray, centroids: bool, random: np.random.Generator) -> tuple:
    first = events[:FIRST_DOCUMENTS]
    if centroids:
        # Section 7.1 takes these documents' own events. If that is one, section 6's "all centroids" do.
        rivals = np.unique(first if (first != first[0]).any() else events)
        documents, others = (grid.ravel() for grid in np.meshgrid(np.arange(len(first)), rivals))
    else:
        documents, others = np.triu_indices(len(first), 1)
    same = events[documents] == (others if centroids else events[others])
    if same.all() or not same.any():
        raise NotPossibleError(
            f"the first {len(first)} documents are all of one event, so there is no negative pair"
            if same.any()
            else f"no two of the first {len(first)} documents share an event, so there is no positive pair"
        )
    half = max(round(len(same) * SUBSAMPLE), MIN_PAIRS) // 2
    kinds = np.flatnonzero(same), np.flatnonzero(~same)
    chosen = np.concatenate([random.choice(kind, half, replace=len(kind) < half) for kind in kinds])
    return documents[chosen], others[chosen]


def _at_random(events: np.ndarray, centroids: bool, random: np.random.Generator) -> tuple:
    sizes = np.bincount(events)
    eligible = np.flatnonzero(centroids | (sizes[events] > 1))
    documents = random.choice(eligible, RANDOM_PAIRS // 2, replace=len(eligible) < RANDOM_PAIRS // 2)
    own = events[documents]
    if centroids:
        positive, negative = own, (own + random.integers(1, len(sizes), len(own))) % len(sizes)
    else:
        # In order of event, a step round the event's own run stays inside, and one round the rest outside.
        by_event = np.argsort(events, kind="stable")
        start, size = (np.cumsum(sizes) - sizes)[own], sizes[own]
        position = np.argsort(by_event)[documents] - start
        positive = by_event[start + (position + random.integers(1, size)) % size]
        negative = by_event[(start + random.integers(size, len(events))) % len(events)]
    return np.tile(documents, 2), np.concatenate([positive, negative])


def similarities(
    training: Representation,
    clusterers: Sequence[Clusterer],
    group_of: np.ndarray,
    documents: np.ndarray,
    groups: np.ndarray,
) -> np.ndarray:
    """A row for each document and the centroid of the group beside it, and a column for each feature."""
    members = sparse.csr_array((np.ones(len(group_of)), (group_of, np.arange(len(group_of)))))
    columns = []
    for feature, setting, _ in clusterers:
        if feature == TIME:
            means = members @ training.minutes / np.bincount(group_of)
            column = list(map(time_proximity, training.minutes[documents] - means[groups]))
        elif feature == PLACE:
            sums = (members @ np.nan_to_num(training.places))[groups]
            with np.errstate(invalid="ignore"):
                midpoints = sums / np.linalg.norm(sums, axis=1, keepdims=True)
            column = list(map(place_proximity, ((training.places[documents] - midpoints) ** 2).sum(axis=1)))
        else:
            weights = training.text(feature, setting)
            centroids = normalize(members @ weights).sorted_indices()
            entries = normalize(weights[documents]).tocoo()
            theirs = centroids[groups[entries.row], entries.col] if entries.nnz else 0
            column = np.bincount(entries.row, entries.data * theirs, len(documents)).tolist()
        columns.append(column)
    return np.array(columns, float).T


def learn_weights(
    name: str, sampling: str, training: Representation, events: np.ndarray, clusterers: Sequence[Clusterer]
) -> tuple[float, ...]:
    """Each feature's weight. Both classifiers are linear, so their confidence rises with the weighted sum."""
    documents, others = sample_pairs(sampling, events)
    group_of = events if sampling.endswith("DC") else np.arange(len(events))
    examples = similarities(training, clusterers, group_of, documents, others)
    same = np.arange(len(documents)) < len(documents) // 2
    scaler = MinMaxScaler().fit(examples)
    classifier = SVC(kernel="linear") if name == "CLASS-SVM" else LogisticRegression(max_iter=1000)
    weights = classifier.fit(scaler.transform(examples), same).coef_[0] * scaler.scale_
    if not weights.any():
        raise NotPossibleError("no feature tells the positive pairs from the negative ones")
    return tuple((weights / np.abs(weights).sum()).tolist())
