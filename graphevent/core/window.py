"""Windows: runs of documents in order of arrival, each clustered on its own."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from graphevent.core.context import context_of
from graphevent.core.model import Model
from graphevent.core.profiles import Profiles, pack, unpack
from graphevent.core.signals import LATEST, Signal
from graphevent.core.signals.base import Members
from graphevent.core.signals.terms import Reading
from graphevent.core.single_pass import Pass, single_pass

WINDOW_DOCUMENTS = 25_000
# A shorter window borrows the documents before it, up to this many in all, for its term statistics.
MIN_WINDOW_DOCUMENTS = 10_000


def cut_windows(documents: int, longest: int | None = None) -> list[tuple[int, int]]:
    """The starts and ends of the fewest windows of equal length."""
    count = -(-documents // (longest or WINDOW_DOCUMENTS))
    return list(pairwise(documents * part // count for part in range(count + 1))) if documents else []


class Window:
    """Documents in order of arrival, of which the first `borrowed` only lend their term statistics."""

    def __init__(
        self, documents: pl.DataFrame, borrowed: int = 0, signals: Sequence[Signal] = LATEST
    ) -> None:
        self.documents, self.borrowed, self.signals = documents, borrowed, tuple(signals)
        versions = {signal.name: signal.version for signal in signals}
        self.context = context_of(documents, "copies" in versions, versions.get("people", 1) >= 2)
        self.readings: dict[str, Any] = {}
        for signal in signals:
            self.readings[signal.name] = signal.read(self)

    @property
    def weights(self) -> Reading:
        """The documents' term vectors."""
        return self.readings["terms"]

    @property
    def stems(self) -> np.ndarray:
        return self.weights.stems

    def run_pass(self, model: Model, record: bool = False) -> Pass:
        if model.signals != self.signals:
            raise ValueError(f"the model needs {model.signals}, and the window was read for {self.signals}")
        return single_pass(self, self.signals, model.similarity, record)

    def number_clusters(self, result: Pass) -> np.ndarray:
        """Each document's cluster, counted from 0 in order of founding; -1 for a borrowed document."""
        return np.concatenate([np.full(self.borrowed, -1), np.unique(result.founder, return_inverse=True)[1]])

    def profiles(self, cluster_of: np.ndarray) -> Profiles:
        return unpack(self.packed_profiles(cluster_of))

    def packed_profiles(self, cluster_of: np.ndarray) -> list[bytes]:
        """Profile clusters numbered from 0. Documents of cluster -1 are left out."""
        rows = np.flatnonzero(cluster_of >= 0)
        members = Members(int(cluster_of.max()) + 1, rows, cluster_of[rows])
        summaries = {
            signal: summary for signal in self.signals if (summary := signal.summarise(self, members))
        }
        return pack(np.bincount(members.cluster), summaries)
