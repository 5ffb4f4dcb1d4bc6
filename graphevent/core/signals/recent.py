"""What the signals share in the pass: the clusters so far, and indexes of the most recently active ones."""

from typing import NamedTuple

import numpy as np

from graphevent.kernels import kernel


class Growing(NamedTuple):
    """The clusters of a pass in progress. Each is numbered by its first document."""

    size: np.ndarray
    latest: np.ndarray  # the document that joined last


class Recent(NamedTuple):
    """For a value that each document has one of, the latest clusters that got it."""

    key: np.ndarray  # for each document
    clusters: np.ndarray  # for each key, padded with -1


def recent_by(values: np.ndarray, kept: int) -> Recent:
    distinct, key = np.unique(values, return_inverse=True)
    return Recent(key, np.full((len(distinct), kept), -1, np.int32))


@kernel
def touch(clusters: np.ndarray, key: int, cluster: int) -> None:
    """Move a cluster to the front of a key's list."""
    carried = cluster
    for place in range(clusters.shape[1]):
        held = clusters[key, place]
        clusters[key, place] = carried
        if held == cluster or held < 0:
            return
        carried = held


@kernel
def propose_recent(recent: Recent, document: int, candidates: np.ndarray, count: int) -> int:
    """Add the clusters of the document's key to the `count` candidates, and give their new number."""
    for place in range(recent.clusters.shape[1]):
        cluster = recent.clusters[recent.key[document], place]
        wanted = cluster >= 0
        for other in range(count):
            wanted &= candidates[other] != cluster
        if wanted:
            candidates[count] = cluster
            count += 1
    return count
