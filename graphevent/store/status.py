"""What a graph holds, and what is left to do."""

from graphevent.store.connection import Row, Store
from graphevent.store.metadata import unfinished_stages
from graphevent.store.schema import count_nodes


def graph_counts(store: Store) -> Row:
    nodes = count_nodes(store)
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
        "unfinished": unfinished_stages(store),
    }
