"""One task of `cluster`: read a window's documents, run the pass, and write their clusters."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from graphevent.core.context import MOMENT
from graphevent.core.window import Window
from graphevent.graph.batches import Halving
from graphevent.graph.connection import Store
from graphevent.graph.corrections import corrected_documents, read_record
from graphevent.graph.events import taken_hashes
from graphevent.graph.frames import read_one
from graphevent.graph.permits import Permit
from graphevent.graph.windows import Mark, neighbour_nodes, read_documents, unclustered_nodes
from graphevent.stages.ids import WINDOW_POSITIONS, cluster_ids
from graphevent.stages.methods import Method
from graphevent.stages.outcomes import Seconds
from graphevent.summaries.digests import digest_clusters
from graphevent.tables import ARRIVAL, in_arrival_order

# A cluster costs the server as much as so many memberships. Large transactions cost it more in collecting.
_CLUSTER_WEIGHT, _WEIGHT_OF_A_WRITE = 4, 10_000

_moment = MOMENT.dt.epoch("ms")
# Aggregates over a cluster's documents, in epoch milliseconds.
CLUSTER_TIMES = {
    "start": _moment.min(),
    "moment": _moment.sort().get((pl.len() - 1) // 2),
    "end": _moment.max(),
    "arrival": ARRIVAL.dt.epoch("ms").min(),
}


@dataclass(frozen=True)
class WindowTask:
    permit: Permit
    method: Method
    number: int
    documents: int
    borrowed: int
    # None for the only window, which has all unclustered documents.
    bounds: tuple[Mark, Mark] | None
    # Gives the clusters, where a head start has found them.
    found: Callable[[], pl.DataFrame] | None = None


def cluster_window(task: WindowTask) -> Seconds:
    """Safe to run again, at any point of an earlier attempt.

    The clusters go in several transactions. A later attempt computes the whole window again, and writes the
    rest.
    """
    seconds = Seconds()
    with task.permit.connect() as store:
        if task.found:
            with seconds.spent("computing"):
                clusters = task.found()
        elif (clusters := _read_and_cluster(store, task, seconds)).is_empty():
            return seconds
        with seconds.spent("storing"):
            send = Halving(lambda batch: task.permit.write(store, "write/clusters", rows=batch.rows()))
            part = (pl.col("node").list.len() + _CLUSTER_WEIGHT).cum_sum() // _WEIGHT_OF_A_WRITE
            rows = clusters.select("id", "position", *CLUSTER_TIMES, "profile", "digest", "node", "score")
            for batch in rows.with_columns(part=part).partition_by("part", include_key=False):
                send(batch)
    return seconds


def _read_and_cluster(store: Store, task: WindowTask, seconds: Seconds) -> pl.DataFrame:
    first = task.number * WINDOW_POSITIONS
    with seconds.spent("reading"):
        nodes = unclustered_nodes(store, task.bounds)
        if not nodes:
            return pl.DataFrame()
        written = []
        if len(nodes) < task.documents:
            written = read_one(store, "read/written_nodes", first=first, last=first + WINDOW_POSITIONS - 1)
        own = in_arrival_order(read_documents(store, nodes + written))
        borrowed = borrow(store, own, task.borrowed, written)
    with seconds.spent("computing"):
        clusters = find_clusters(borrowed, own, task.method, partial(_split_by_corrections, store))
    with seconds.spent("reading"):
        ids = cluster_ids(clusters["first"].to_list(), partial(taken_hashes, store))
    return clusters.with_columns(id=pl.Series(ids), position=pl.col("cluster") + first)


def find_clusters(
    borrowed: pl.DataFrame,
    own: pl.DataFrame,
    method: Method,
    split: Callable[[pl.DataFrame], pl.DataFrame] = lambda placed: placed,
) -> pl.DataFrame:
    """As `summarise`, with each cluster's `first` document and the `node` and `score` of all."""
    window = open_window(borrowed, own, method)
    cluster_of, scores = method.cluster(window)
    placed = split(own.with_columns(cluster=cluster_of, score=pl.Series(scores, nan_to_null=True)))
    return summarise(window, placed, "node", "score", first=pl.first("id"))


def _split_by_corrections(store: Store, placed: pl.DataFrame) -> pl.DataFrame:
    """Merging moves whole clusters, so the documents of one must all be placed by the same correction."""
    corrected = corrected_documents(store, read_record(store), nodes=True)
    if not corrected["joined"].count():
        return placed
    joined = corrected.select("joined", node="nodes").explode("node")
    return (
        placed.join(joined, on="node", how="left", maintain_order="left")
        .with_columns(place=pl.int_range(pl.len()))
        .with_columns(first=pl.min("place").over("cluster", "joined"))
        .with_columns(
            cluster=pl.col("first").rank("dense").cast(pl.Int64) - 1,
            score=pl.when(pl.col("place") != pl.col("first")).then("score"),
        )
    )


def borrow(store: Store, own: pl.DataFrame, wanted: int, besides: list[str]) -> pl.DataFrame:
    """Clustered documents that arrived near these, other than `besides`, to lend their term statistics."""
    arrival = own.select(ARRIVAL.dt.epoch("ms").max()).item()
    return in_arrival_order(read_documents(store, neighbour_nodes(store, arrival, wanted, besides)))


def open_window(borrowed: pl.DataFrame, own: pl.DataFrame, method: Method) -> Window:
    documents = pl.concat([borrowed, own.select(borrowed.columns)], rechunk=True).drop("node")
    return Window(documents, borrowed.height, method.signals)


def summarise(window: Window, placed: pl.DataFrame, *listed: str, **aggregates: pl.Expr) -> pl.DataFrame:
    """One row for each `cluster` of the window's own documents: its times, profile and digest."""
    cluster_of = np.concatenate([np.full(window.borrowed, -1), placed["cluster"].to_numpy()])
    return (
        placed.group_by("cluster")
        .agg(*listed, **aggregates, **CLUSTER_TIMES)
        .sort("cluster")
        .with_columns(
            profile=pl.Series(window.packed_profiles(cluster_of)),
            digest=pl.Series(digest_clusters(window, cluster_of)),
        )
    )
