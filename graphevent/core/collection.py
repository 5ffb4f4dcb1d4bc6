"""Clustering and merging of a whole collection in memory, as `cluster` and `merge` do them in a graph."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core.comment_links import NO_LINKS, CommentLinks
from graphevent.core.merging.candidates import Mapper
from graphevent.core.merging.rounds import Watcher, merge_clusters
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


def windows_of(documents: pl.DataFrame, model: Model, longest: int | None = None) -> list[Window]:
    return [Window(documents[slice(*cut)], 0, model.signals) for cut in cut_windows(len(documents), longest)]


def cluster_window(window: Window, model: Model) -> tuple[np.ndarray, list[bytes]]:
    """Each document's cluster, and each cluster's packed profile."""
    cluster_of = window.number_clusters(window.run_pass(model))
    return cluster_of, window.packed_profiles(cluster_of)


def joined(windows: Iterable[tuple[np.ndarray, list[bytes]]]) -> Clustered:
    """The results of `cluster_window`, in the order of their windows, as one."""
    numbers, packed = [], list[bytes]()
    for cluster_of, profiles in windows:
        numbers.append(cluster_of + len(packed))
        packed += profiles
    return Clustered(np.concatenate(numbers), unpack(packed))


def cluster_collection(documents: pl.DataFrame, model: Model) -> Clustered:
    """Cluster one or more documents, given in order of arrival."""
    windows = (Window(documents[slice(*cut)], 0, model.signals) for cut in cut_windows(len(documents)))
    return joined(cluster_window(window, model) for window in windows)


def merge_collection(
    clustered: Clustered,
    model: Model,
    links: CommentLinks = NO_LINKS,
    watch: Watcher | None = None,
    mapper: Mapper = map,
) -> np.ndarray:
    """Each document's event, numbered by its oldest cluster."""
    merged = merge_clusters(
        clustered.ids, clustered.profiles, links, model, MergeSettings(), watch=watch, mapper=mapper
    )
    return merged.oldest[clustered.cluster_of]
