"""What the stages after load report. Light, so that the command line can name these without loading them."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from graphevent.stages.load_summary import LoadSummary

# The score from which `watch` announces an event.
STANDING_OUT = 4.0
# Is told, in a sentence, what is about to be deleted, and raises to prevent it.
Confirm = Callable[[str], None]


@dataclass
class Seconds:
    """Where a stage's time went. Tasks that run side by side each add their own."""

    reading: float = 0.0
    computing: float = 0.0
    storing: float = 0.0

    @contextmanager
    def spent(self, on: Literal["reading", "computing", "storing"]) -> Iterator[None]:
        began = time.perf_counter()
        yield
        setattr(self, on, getattr(self, on) + time.perf_counter() - began)

    def add(self, other: Seconds) -> None:
        self.reading += other.reading
        self.computing += other.computing
        self.storing += other.storing


@dataclass
class ClusterSummary:
    documents: int = 0
    clusters: int = 0
    windows: int = 0
    # Earlier clusters that were summarised anew, because their documents had changed.
    repaired: int = 0
    # Recent documents that were clustered again, together with the new ones.
    revised: int = 0
    seconds: Seconds = field(default_factory=Seconds)


@dataclass
class MergeSummary:
    # Clusters that this merge placed, and events in the graph after it.
    clusters: int = 0
    events: int = 0
    rebuilt: bool = False
    new: list[str] = field(default_factory=list)
    grew: list[str] = field(default_factory=list)
    # Events that a revision has left smaller.
    split: list[str] = field(default_factory=list)
    # Each absorbed event, and the one that it is now part of.
    joined: dict[str, str] = field(default_factory=dict)
    seconds: Seconds = field(default_factory=Seconds)
    # The part of the computing that went to the executor as tasks.
    seconds_in_tasks: float = 0.0


@dataclass
class RunSummary:
    load: LoadSummary
    cluster: ClusterSummary
    merge: MergeSummary


@dataclass
class Watched:
    """What one batch of `watch` has stored, or all of them. The counts are those of LoadSummary."""

    rows: int = 0
    documents: int = 0
    comments: int = 0
    updated: int = 0
    unchanged: int = 0
    private: int = 0
    removed: int = 0
    rejected: int = 0
    # The file that the last rejected rows went to.
    rejects: str | None = None
    announced: int = 0
    seconds: float = 0.0

    def add(self, other: Watched) -> None:
        for name, value in vars(other).items():
            setattr(self, name, value or self.rejects if name == "rejects" else getattr(self, name) + value)


@dataclass(frozen=True)
class Forgotten:
    documents: int
    comments: int
    authors: int


@dataclass(frozen=True)
class TrainSummary:
    out: str
    method: str
    documents: int
    labels: int
    # The scores on the documents that chose the thresholds, which flatter the model.
    tuning: dict[str, float]
    # Its scores and the shipped model's on the latest documents, which had no part in training. A paper's
    # method has neither, since it trains and tunes on all.
    held_out: dict[str, float] | None = None
    shipped: dict[str, float] | None = None
