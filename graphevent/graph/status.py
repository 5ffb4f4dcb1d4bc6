"""What a graph holds, and what is left to do."""

from graphevent.graph.connection import Row, Store
from graphevent.graph.metadata import read_metadata
from graphevent.graph.schema import count_nodes


def graph_counts(store: Store) -> Row:
    nodes, metadata = count_nodes(store), read_metadata(store)
    rewriting = [metadata["rewriting"]] if "rewriting" in metadata else []
    return {
        "documents": nodes["Document"],
        "authors": nodes["Author"],
        "comments": nodes["Comment"],
        "clusters": nodes["Cluster"],
        "events": nodes["Event"],
        "unclustered": nodes["Unclustered"],
        "unmerged": nodes["Cluster"] - store.read("read/merged_clusters")[0]["clusters"],
        "waiting_comments": nodes["Waiting"],
        "late_comments": nodes["Late"],
        "stale_clusters": nodes["Stale"],
        "unfinished": sorted({*metadata.get("unfinished", []), *rewriting}),
    }
