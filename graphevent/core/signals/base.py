"""What a signal provides, and what the pass and the rounds of merging hand to it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
import polars as pl

from graphevent.core.comment_links import Links
from graphevent.core.context import Context
from graphevent.sparse import Rows

# Named numbers, with one entry for each cluster, group or pair. A missing value is NaN.
Columns = dict[str, np.ndarray]


class Documents(Protocol):
    """A window, as signals see it."""

    documents: pl.DataFrame
    borrowed: int
    context: Context
    readings: dict[str, Any]  # by signal, what its `read` gave


class Members(NamedTuple):
    """The clusters of a window."""

    count: int  # type: ignore[assignment]
    rows: np.ndarray  # the documents that are in one
    cluster: np.ndarray  # for each of `rows`

    def total(self, values: np.ndarray) -> np.ndarray:
        """Each cluster's sum of a value that all of the window's documents have."""
        return np.bincount(self.cluster, values[self.rows], self.count)


class Listed(NamedTuple):
    """Cluster `i` has `entries[offsets[i]:offsets[i + 1]]`."""

    offsets: np.ndarray
    entries: np.ndarray


class Summary(NamedTuple):
    """A signal's part of the profiles of a window's clusters."""

    facts: Columns
    listed: Listed | None = None


@dataclass
class Clusters:
    """The clusters of one merge. Where one lacks a signal, its facts are NaN and its list is empty."""

    facts: np.ndarray  # `documents`, and every signal's facts
    lists: dict[str, Listed]  # by signal
    links: Links

    def __post_init__(self) -> None:
        self.documents = self.facts["documents"].astype(np.float64)
        # Its documents less the copies among them, where the model has looked for those.
        self.originals = np.fmin(self.documents, self.facts["originals"])
        # What a cluster weighs in its group: one person's large album must not speak for a whole crowd.
        self.influence = np.sqrt(self.originals * np.clip(self.facts["authors"], 1, self.originals))


@dataclass
class Groups:
    """The clusters as one round of merging has them grouped."""

    group_of: np.ndarray  # for each cluster
    documents: np.ndarray
    parts: dict[str, Any] = field(default_factory=dict)  # by signal, what its `group` gave

    def __len__(self) -> int:
        return len(self.documents)

    def total(self, values: np.ndarray) -> np.ndarray:
        """Each group's sum of a value that clusters have."""
        return np.bincount(self.group_of, values, len(self))

    def mean(self, values: np.ndarray, clusters: Clusters) -> np.ndarray:
        """The same, as a mean over the group's documents."""
        return self.total(values * clusters.documents) / self.documents


class Search(NamedTuple):
    """For each group, find the `wanted` best among the indexed groups that share its keys near its time."""

    keys: Rows
    time: np.ndarray
    indexed: np.ndarray
    wanted: int
    scanned: int  # for each key, this many on either side in time


@dataclass(frozen=True)
class Signal:
    """One kind of evidence, at one version. It overrides the steps that it takes part in.

    Models name the features that they use, so a new feature needs no new version. A change to the summary or
    to the meaning of a feature does, and the earlier versions must go on giving what they gave.

    Pairs are rows of two groups, the larger first, and are in order of that one.
    """

    version: int

    name: ClassVar[str]  # its first four letters mark its part of a stored profile
    latest: ClassVar[int] = 1
    # The layout of its summary: floats that each cluster has once, and the entries of a list of any length.
    facts: ClassVar[np.dtype] = np.dtype([])
    entry: ClassVar[np.dtype | None] = None
    pass_features: ClassVar[tuple[str, ...]] = ()
    pair_features: ClassVar[tuple[str, ...]] = ()

    def read(self, window: Documents) -> Any:
        """Whatever it works out once for a window."""

    def start_pass(self, window: Documents) -> Any:
        """The state that `single_pass` hands to its module's kernels `propose`, `compare` and `add`."""

    def summarise(self, window: Documents, members: Members) -> Summary | None:
        return None

    def prepare(self, clusters: Clusters) -> Any:
        """Whatever it works out once for all rounds of a merge."""

    def group(self, prepared: Any, clusters: Clusters, groups: Groups) -> Any:
        """Its part of the groups of one round."""

    def propose(self, groups: Groups) -> Iterable[Search | np.ndarray]:
        """Searches for partners, or rows of two groups in any order: a few for each group."""
        return ()

    def admits(self, groups: Groups, pairs: np.ndarray) -> np.ndarray | bool:
        """False for the proposed pairs that it rules out."""
        return True

    def measure(self, groups: Groups, pairs: np.ndarray) -> Columns:
        """Raw measures of some of the round's pairs, which are kept for all of them."""
        return {}

    def contrast(self, groups: Groups, pairs: np.ndarray, measures: Columns) -> Columns:
        """More measures, which set each of all the round's pairs against the others."""
        return {}

    def features(self, groups: Groups, pairs: np.ndarray, measures: Columns) -> Columns:
        """All of `pair_features`, for some of the round's pairs."""
        return {}

    def revise(
        self, groups: Groups, pairs: np.ndarray, measures: Columns, probability: np.ndarray
    ) -> np.ndarray:
        """The merger's probabilities for some pairs, moved by what it cannot learn to weigh."""
        return probability

    def propose_homes(
        self, prepared: Any, clusters: Clusters, groups: Groups, is_event: np.ndarray
    ) -> Iterable[Search | np.ndarray]:
        """After the rounds: as `propose`, for a cluster and an event. Clusters are numbered after groups."""
        return ()

    def belonging(
        self, prepared: Any, clusters: Clusters, groups: Groups, homes: np.ndarray
    ) -> np.ndarray | float:
        """What a cluster's content adds to the log-odds that it is on an event, rather than on none.

        `homes` are rows of an event and a cluster, in order of event. A member is judged by the others.
        """
        return 0.0

    def home_prior(
        self, prepared: Any, clusters: Clusters, groups: Groups, homes: np.ndarray
    ) -> np.ndarray | float:
        """What its circumstances add. They alone never move a cluster."""
        return 0.0


def sided(*traits: str) -> tuple[str, ...]:
    """The names of the features that give these traits of both groups of a pair."""
    return tuple(f"{side}_{trait}" for side in ("larger", "smaller") for trait in traits)


def of_both(traits: Columns, pairs: np.ndarray) -> Columns:
    """The features that `sided` names, from traits with an entry for each group."""
    values = (trait.take(side) for side in np.ascontiguousarray(pairs.T) for trait in traits.values())
    return dict(zip(sided(*traits), values, strict=True))


def log_count(counts: np.ndarray, most: int = 200) -> np.ndarray:
    """Capped, since a network that has seen no larger count would only be guessing."""
    return np.log1p(np.minimum(counts, most))


def keyed_entry(values: int) -> np.dtype:
    return np.dtype([("key", "<u4"), ("values", "<f4", (values,))])


def as_listed(rows: Rows) -> Listed:
    entries = np.empty(len(rows.keys), keyed_entry(rows.values.shape[1]))
    entries["key"], entries["values"] = rows.keys, rows.values
    return Listed(rows.offsets, entries)


def as_rows(listed: Listed) -> Rows:
    return Rows(listed.offsets, listed.entries["key"].astype(np.int64), listed.entries["values"].copy())
