"""What a graph holds, and what is left to do."""

from graphevent.graph.connection import Row, Store
from graphevent.graph.schema import count_nodes
from graphevent.graph.state import read_state


def graph_counts(store: Store) -> Row:
    nodes, state = count_nodes(store), read_state(store)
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
        "unfinished": sorted({*state.interrupted, *(["load"] if state.partial_loads else [])}),
        "partial_loads": list(state.partial_loads),
    }
