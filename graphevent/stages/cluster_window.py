"""One task of `cluster`: read a window's documents, run the pass, and write their clusters."""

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


def cluster_window(task: WindowTask) -> Seconds:
    """Safe to run again, at any point of an earlier attempt.

    The clusters go in one transaction. Only on a server with too little memory for that do they go in
    several, and then a later attempt computes the whole window again and writes the rest.
    """
    seconds = Seconds()
    first = task.number * WINDOW_POSITIONS
    with task.permit.connect() as store:
        with seconds.spent("reading"):
            nodes = unclustered_nodes(store, task.bounds)
            if not nodes:
                return seconds
            written = []
            if len(nodes) < task.documents:
                written = read_one(
                    store, "read/written_nodes", first=first, last=first + WINDOW_POSITIONS - 1
                )
            own = in_arrival_order(read_documents(store, nodes + written))
            borrowed = borrow(store, own, task.borrowed, written)
        with seconds.spent("computing"):
            window = open_window(borrowed, own, task.method)
            cluster_of, scores = task.method.cluster(window)
            placed = own.with_columns(cluster=cluster_of, score=pl.Series(scores, nan_to_null=True))
            placed = _split_by_corrections(store, placed)
            clusters = summarise(window, placed, "node", "score", first=pl.first("id"))
        with seconds.spent("storing"):
            ids = cluster_ids(clusters["first"].to_list(), partial(taken_hashes, store))
            rows = clusters.select(
                pl.Series(ids),
                pl.col("cluster") + first,
                *CLUSTER_TIMES,
                "profile",
                "digest",
                "node",
                "score",
            ).rows()
            Halving(lambda batch: task.permit.write(store, "write/clusters", rows=batch), len(rows))(rows)
    return seconds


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
