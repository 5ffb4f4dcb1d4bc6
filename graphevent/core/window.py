"""Windows: runs of documents in order of arrival, each clustered on its own."""

from itertools import pairwise

import numpy as np
import polars as pl

from graphevent.core.context import context_of
from graphevent.core.network import Network
from graphevent.core.profiles import Profiles, pack, profile_clusters
from graphevent.core.single_pass import Pass, single_pass
from graphevent.core.terms import count_terms
from graphevent.core.weights import weigh

WINDOW_DOCUMENTS = 25_000
# A shorter window borrows the documents before it, up to this many in all, for its term statistics.
MIN_WINDOW_DOCUMENTS = 10_000


def cut_windows(documents: int, longest: int | None = None) -> list[tuple[int, int]]:
    """The starts and ends of the fewest windows of equal length."""
    count = -(-documents // (longest or WINDOW_DOCUMENTS))
    return list(pairwise(documents * part // count for part in range(count + 1))) if documents else []


class Window:
    """Documents in order of arrival, of which the first `borrowed` only lend their term statistics."""

    def __init__(self, documents: pl.DataFrame, borrowed: int = 0) -> None:
        self.documents = documents
        self.borrowed = borrowed
        self.context = context_of(documents)
        uses, self.stems = count_terms(documents)
        self.weights = weigh(uses, len(self.stems), self.context)

    def run_pass(self, network: Network, threshold: float, record: bool = False) -> Pass:
        return single_pass(self.weights, self.context, network, threshold, self.borrowed, record)

    def number_clusters(self, result: Pass) -> np.ndarray:
        """Each document's cluster, counted from 0 in order of founding; -1 for a borrowed document."""
        return np.concatenate([np.full(self.borrowed, -1), np.unique(result.founder, return_inverse=True)[1]])

    def profiles(self, cluster_of: np.ndarray) -> Profiles:
        return profile_clusters(cluster_of, self.documents["author"], self.stems, self.weights, self.context)

    def packed_profiles(self, cluster_of: np.ndarray) -> list[bytes]:
        return pack(self.profiles(cluster_of))
