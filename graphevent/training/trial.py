"""The product's clustering and merging on a collection in memory, for training and experiments."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core.merging.links import NO_LINKS, CommentLinks
from graphevent.core.merging.rounds import Round, merge_clusters
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.model import Model
from graphevent.core.profiles import Profiles, unpack
from graphevent.core.window import Window, cut_windows

# From documents, comments, and the `id` and `cluster` of each document.
LinkCounter = Callable[[pl.DataFrame, pl.DataFrame, pl.DataFrame], CommentLinks]


class Clustered(NamedTuple):
    cluster_of: np.ndarray  # for each document; clusters are numbered in order of first appearance
    profiles: Profiles

    @property
    def ids(self) -> pl.Series:
        return pl.int_range(len(self.profiles.facts), eager=True).cast(pl.String)

    def links(
        self, documents: pl.DataFrame, comments: pl.DataFrame, count_links: LinkCounter
    ) -> CommentLinks:
        if comments.is_empty():
            return NO_LINKS
        return count_links(
            documents, comments, documents.select("id", cluster=self.ids.gather(self.cluster_of))
        )


def windows_of(documents: pl.DataFrame, longest: int | None = None) -> Iterable[Window]:
    return (Window(documents[start:end]) for start, end in cut_windows(len(documents), longest))


def cluster_windows(windows: Iterable[Window], model: Model) -> Clustered:
    numbers, packed = [], list[bytes]()
    for window in windows:
        cluster_of = window.number_clusters(
            window.run_pass(model.similarity.network, model.similarity.threshold)
        )
        numbers.append(cluster_of + len(packed))
        packed += window.packed_profiles(cluster_of)
    return Clustered(np.concatenate(numbers), unpack(packed))


def cluster_collection(documents: pl.DataFrame, model: Model) -> Clustered:
    """Cluster one or more documents, given in order of arrival."""
    return cluster_windows(windows_of(documents), model)


def merge_collection(
    clustered: Clustered,
    model: Model,
    links: CommentLinks = NO_LINKS,
    watch: Callable[[Round], None] | None = None,
) -> np.ndarray:
    """Each document's event, numbered by its oldest cluster."""
    merged = merge_clusters(
        clustered.ids, clustered.profiles, links, model.merger, MergeSettings(), watch=watch
    )
    return merged.oldest[clustered.cluster_of]
