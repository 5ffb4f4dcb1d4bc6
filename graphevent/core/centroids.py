"""The clusters of a pass in progress, and the inverted index that proposes candidates among them."""

from typing import NamedTuple

import numpy as np

from graphevent.core.context import Context
from graphevent.core.weights import BURSTY, WEIGHT
from graphevent.kernels import kernel
from graphevent.sparse import Rows

RECENT_CLUSTERS = 12


class Centroids(NamedTuple):
    """Running sums for each cluster, which is numbered by its first document."""

    # A hash table from a cluster and a term to the sums of WEIGHT and BURSTY, and from a cluster and author
    # (as a negative key) to that author's latest document in it.
    cell_key: np.ndarray
    cell: np.ndarray
    squares: np.ndarray  # squared lengths of the two summed vectors
    size: np.ndarray
    authors: np.ndarray
    latest: np.ndarray  # the document that joined last
    moments: np.ndarray  # earliest, latest, sum
    place: np.ndarray  # of the latest member that has one


def empty_centroids(documents: int, entries: int) -> Centroids:
    cells = 1 << int(1.5 * (documents + entries) + 2).bit_length()
    return Centroids(
        cell_key=np.full(cells, -1, np.int64),
        cell=np.zeros((cells, 2), np.float32),
        squares=np.zeros((documents, 2)),
        size=np.zeros(documents, np.int64),
        authors=np.zeros(documents, np.int64),
        latest=np.zeros(documents, np.int64),
        moments=np.tile([np.inf, -np.inf, 0.0], (documents, 1)),
        place=np.full((documents, 3), np.nan),
    )


@kernel
def cell_name(cluster: int, key: int) -> int:
    return (cluster << 32) | (key & 0xFFFFFFFF)


@kernel
def find_cell(cell_key: np.ndarray, name: int) -> int:
    """The cell with this name, or else the empty one where it belongs."""
    slot = ((name * 0x2545F4914F6CDD1D) >> 36) & (len(cell_key) - 1)
    while cell_key[slot] != name and cell_key[slot] != -1:
        slot = (slot + 1) & (len(cell_key) - 1)
    return slot


@kernel
def add_document(centroids: Centroids, cluster: int, document: int, vectors: Rows, context: Context) -> None:
    for entry in range(vectors.offsets[document], vectors.offsets[document + 1]):
        name = cell_name(cluster, vectors.keys[entry])
        slot = find_cell(centroids.cell_key, name)
        centroids.cell_key[slot] = name
        for column in (WEIGHT, BURSTY):
            value = vectors.values[entry, column]
            centroids.squares[cluster, column] += value * (2 * centroids.cell[slot, column] + value)
            centroids.cell[slot, column] += value
    if context.author[document] >= 0:
        name = cell_name(cluster, -1 - context.author[document])
        slot = find_cell(centroids.cell_key, name)
        centroids.authors[cluster] += centroids.cell_key[slot] != name
        centroids.cell_key[slot] = name
        centroids.cell[slot, 0] = document
    moment = context.moment[document]
    centroids.moments[cluster, 0] = min(centroids.moments[cluster, 0], moment)
    centroids.moments[cluster, 1] = max(centroids.moments[cluster, 1], moment)
    centroids.moments[cluster, 2] += moment
    centroids.size[cluster] += 1
    centroids.latest[cluster] = document
    if not np.isnan(context.place[document, 0]):
        for axis in range(3):
            centroids.place[cluster, axis] = context.place[document, axis]


@kernel
def touch(recent: np.ndarray, key: int, cluster: int) -> None:
    """Move a cluster to the front of a key's list of most recently active clusters."""
    carried = cluster
    for place in range(recent.shape[1]):
        held = recent[key, place]
        recent[key, place] = carried
        if held == cluster or held < 0:
            return
        carried = held
