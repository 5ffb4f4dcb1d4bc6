"""Terms after the rounds: the events that a cluster's words suggest, and how well they fit each."""

import numpy as np

from graphevent.core import tuning
from graphevent.core.signals.base import Clusters, Groups, Search
from graphevent.core.signals.overlap import look_up
from graphevent.core.timelines import MIDDLE
from graphevent.core.weights import BURSTY, HOLDERS, WEIGHT
from graphevent.kernels import kernel
from graphevent.sparse import Rows, add_up, row_of_entries, row_totals, stacked, strongest


def search(terms: Rows, clusters: Clusters, groups: Groups, is_event: np.ndarray) -> Search:
    def keys(rows: Rows) -> Rows:
        strength = rows.values[:, WEIGHT] + rows.values[:, BURSTY]
        strength /= np.sqrt(row_totals(rows.offsets, strength**2))[row_of_entries(rows.offsets)]
        return strongest(rows._replace(values=strength[:, None]), strength, tuning.INDEXED_TERMS)

    moment = clusters.facts["moment"][:, MIDDLE]
    return Search(
        stacked(keys(add_up(terms, groups.group_of, len(groups))), keys(terms)),
        np.concatenate([groups.mean(moment, clusters), moment]),
        np.concatenate([is_event, np.zeros(len(moment), bool)]),
        wanted=tuning.HOMES_BY_TERMS,
        scanned=6,
    )


def belonging(
    terms: Rows, holders: np.ndarray, clusters: Clusters, groups: Groups, homes: np.ndarray
) -> np.ndarray:
    """`terms` are the clusters', and `holders` is each term's total of HOLDERS."""
    summed = add_up(terms, groups.group_of, len(groups))
    # Near 1 for a term that keeps to one group, and near 0 for one that is spread over many.
    squares = np.bincount(summed.keys, summed.values[:, HOLDERS] ** 2, len(holders))
    telling = np.sqrt((squares + 1) / (holders**2 + 2))
    sizes = clusters.influence, groups.total(clusters.influence)
    likeness, surprise = _shared(homes, groups.group_of, terms, summed, *sizes, holders, telling)
    return tuning.HOME_BY_LIKENESS * np.sqrt(likeness) + tuning.HOME_BY_SURPRISE * surprise


@kernel
def _shared(
    homes: np.ndarray,
    group_of: np.ndarray,
    terms: Rows,
    summed: Rows,
    influence: np.ndarray,
    group_influence: np.ndarray,
    holders: np.ndarray,
    telling: np.ndarray,
) -> np.ndarray:
    """Two rows: the mean product of a document from each, and how much likelier the event makes the terms."""
    entry_of, out = np.full(len(holders), -1, np.int32), np.zeros((2, len(homes)))
    everyone = influence.sum()
    for row in range(len(homes)):
        event, cluster = look_up(entry_of, summed, homes, row), homes[row, 1]
        is_member = group_of[cluster] == event
        others = group_influence[event] - is_member * influence[cluster]
        for entry in range(terms.offsets[cluster], terms.offsets[cluster + 1]):
            key, own_holders = terms.keys[entry], terms.values[entry, HOLDERS]
            match = entry_of[key]
            held = summed.values[match, HOLDERS] - is_member * own_holders if match >= 0 else 0
            if held > 1e-3:
                own = terms.values[entry, WEIGHT] + tuning.HOME_BURST * terms.values[entry, BURSTY]
                theirs = summed.values[match, WEIGHT] + tuning.HOME_BURST * summed.values[match, BURSTY]
                weight = telling[key] * own / influence[cluster]
                elsewhere = (max(0.0, holders[key] - held - own_holders) + 2) / everyone
                out[0, row] += weight * max(0.0, theirs - is_member * own) / others
                out[1, row] += weight * np.log1p(tuning.OWN_TERM_SHARE * held / (others + 2) / elsewhere)
    return out
