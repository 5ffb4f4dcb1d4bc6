"""The single pass of Becker, Naaman and Gravano (2010), at a flat cost for each document.

Each document joins the cluster that the learned similarity likes best, or founds one if none reaches the
threshold. Unlike the paper's, it meets only a few candidates: those that the signals propose.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphevent.core import tuning
from graphevent.core.context import Context
from graphevent.core.network import Network, Scorer, forward, workspace_for
from graphevent.core.signals import pass_features, people, place, term_centroids, time
from graphevent.core.signals.base import Documents, Signal
from graphevent.core.signals.recent import Growing, propose_recent
from graphevent.kernels import kernel

# The last is the latest cluster of that place and half day.
MAX_CANDIDATES = tuning.MET_BY_TERMS + tuning.MET_BY_AUTHOR + 1


class Pass(NamedTuple):
    """One entry for each document that is not borrowed."""

    founder: np.ndarray  # the first document of its cluster
    probability: np.ndarray  # with which it joined; NaN for a founder
    candidates: np.ndarray  # the founders of the clusters that it met, padded with -1; only if recorded
    features: np.ndarray  # what it saw of each, with a field for every signal's features; only if recorded


def single_pass(window: Documents, signals: Sequence[Signal], scorer: Scorer, record: bool = False) -> Pass:
    names = pass_features(signals)
    count = len(window.documents)
    shape = (count if record else 1, MAX_CANDIDATES)
    # Signals write features by name, and the network reads the same memory by column.
    numbers = np.zeros((*shape, len(names)), np.float32)
    features = numbers.view([(name, "f4") for name in names]).reshape(shape)
    result = Pass(np.arange(count), np.full(count, np.nan), np.full(shape, -1), features)
    columns = np.array([names.index(name) for name in scorer.features], np.uint64)
    states = {f"{signal.name}_state": signal.start_pass(window) for signal in signals if signal.pass_features}
    _run(
        result, window.borrowed, window.context, numbers, columns, scorer.network, scorer.threshold, **states
    )
    if not record:
        _gather_floods(result, window.borrowed, window.context)
    return Pass(*(column[window.borrowed :] for column in result))


def _gather_floods(result: Pass, first: int, context: Context) -> None:
    """Put a visit's many copies in one cluster. They make no burst, so the pass may leave each alone."""
    rows = np.arange(first, len(result.founder))
    key = context.original[rows] * len(result.founder) + context.visit[rows]
    _, earliest, flood, copies = np.unique(key, return_index=True, return_inverse=True, return_counts=True)
    twins = rows[earliest[flood]]
    moved = (copies[flood] >= tuning.FLOOD_COPIES) & (twins < rows) & (result.founder[rows] == rows)
    result.founder[rows[moved]], result.probability[rows[moved]] = twins[moved], 1
    while not np.array_equal(earlier := result.founder[result.founder], result.founder):
        result.founder[:] = earlier


@kernel
def _run(
    result: Pass,
    first: int,
    context: Context,
    numbers: np.ndarray,
    columns: np.ndarray,
    network: Network,
    threshold: float,
    terms_state: term_centroids.Centroids,
    time_state: time.State,
    place_state: place.State,
    people_state: people.State,
) -> None:
    documents, units = len(result.founder), workspace_for(network)
    clusters = Growing(np.zeros(documents, np.int64), np.zeros(documents, np.int64))
    for document in range(first, documents):
        line = min(document, len(numbers) - 1)
        candidates, out = result.candidates[line], result.features[line]
        count = term_centroids.propose(terms_state, document, clusters, candidates)
        count = propose_recent(people_state.recent, document, candidates, count)
        count = propose_recent(place_state.recent, document, candidates, count)

        met = candidates[:count]
        term_centroids.compare(terms_state, document, clusters, met, out)
        time.compare(time_state, context, document, clusters, met, out)
        place.compare(place_state, document, met, out)
        people.compare(people_state, context, document, clusters, met, out)

        chosen, best = document, threshold
        for candidate in range(count):
            for column in range(len(columns)):
                units[column] = numbers[line, candidate, columns[column]]
            probability = forward(network, units)
            if probability > best:
                chosen, best = met[candidate], probability
                result.founder[document], result.probability[document] = chosen, best

        clusters.size[chosen] += 1
        clusters.latest[chosen] = document
        term_centroids.add(terms_state, document, chosen)
        time.add(time_state, context, document, chosen)
        place.add(place_state, document, chosen)
        people.add(people_state, context, document, chosen)
