"""The papers' protocol: labelled documents in order of upload, cut into sets, and the objective to tune."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl

from graphevent.core.collection import LinkCounter
from graphevent.core.comment_links import NO_LINKS, CommentLinks
from graphevent.errors import InputError
from graphevent.measures import Scores, score
from graphevent.papers.representations import Representation, represent
from graphevent.tables import in_arrival_order

MIN_DOCUMENTS = 10  # in each set


@dataclass(frozen=True)
class Part:
    """A training, validation or test set. A comment's `parent` is its document."""

    documents: pl.DataFrame
    comments: pl.DataFrame

    @cached_property
    def representation(self) -> Representation:
        return represent(self.documents)

    @cached_property
    def events(self) -> np.ndarray:
        return self.documents["label"].rank("dense").to_numpy().astype(np.int64) - 1

    def __len__(self) -> int:
        return self.documents.height

    def __getitem__(self, rows: slice) -> "Part":
        documents = self.documents[rows]
        return Part(documents, self.comments.filter(pl.col("parent").is_in(documents["id"].implode())))

    def score(self, found: np.ndarray) -> Scores:
        return score(self.events, found)

    def links(self, cluster_of: np.ndarray, count_links: LinkCounter) -> CommentLinks:
        """The comment features between clusters, which are named by their numbers."""
        if self.comments.is_empty():
            return NO_LINKS
        memberships = self.documents.select("id", cluster=pl.Series(cluster_of).cast(pl.String))
        return count_links(self.documents, self.comments, memberships)


def equal_runs(length: int, count: int) -> list[slice]:
    return [slice(*ends) for ends in pairwise(length * run // count for run in range(count + 1))]


def split(documents: pl.DataFrame, comments: pl.DataFrame, sets: int, name: str = "The input") -> list[Part]:
    """The labelled documents in equal sets, by upload time."""
    whole = Part(in_arrival_order(documents.drop_nulls("label")), comments)
    if len(whole) < MIN_DOCUMENTS * sets:
        raise InputError(
            f"{name} has {len(whole):,} labelled documents, and needs at least {MIN_DOCUMENTS * sets}. "
            "Give each document's true event in an `event` column, or in a file of labels."
        )
    return [whole[rows] for rows in equal_runs(len(whole), sets)]


def objective(scores: Scores) -> float:
    """NMI plus B-Cubed (section 4.2), rounded so that equal partitions tie."""
    return round(scores.nmi + scores.bcubed, 9)
