"""A cluster's digest: the bounded summary from which its event is described."""

import msgspec
import numpy as np
import polars as pl

from graphevent.clustering.window import Window


def digest_clusters(window: Window, cluster_of: np.ndarray) -> list[bytes]:
    """The bytes that each Cluster stores. Documents of cluster -1 only lent their term statistics."""
    firsts = (
        window.documents.select("id", text=pl.coalesce("title", "description", "id").str.slice(0, 60))
        .with_columns(cluster=cluster_of)
        .filter(pl.col("cluster") >= 0)
        .unique("cluster", keep="first")
        .sort("cluster")
    )
    return [msgspec.msgpack.encode(row) for row in firsts.select("id", "text").rows()]
