"""Communities and centrality of authors, from the rows of the query author_network.

Events are nodes of the network, so a crowd of n people costs n edges and not n squared.
"""

import math
from collections import Counter

import networkx as nx

from graphevent.explore.lookup import Row

_EXAMPLES = 3


def _network(ties: list[Row]) -> nx.Graph:
    """Nodes are numbered: Louvain uses sets, and strings come out in another order in each process."""
    graph = nx.Graph()
    for tie in ties:
        author = ("author", tie["author"])
        target = ("event" if tie["tie"] == "posted in" else "author", tie["target"])
        graph.add_node(target, name=tie["name"])
        graph.add_node(author, handle=tie.get("handle"), display_name=tie.get("display_name"))
        # A hundred photos of an evening show little more attendance than ten.
        weight = 1 + math.log(tie["times"]) + graph.get_edge_data(author, target, {}).get("weight", 0)
        graph.add_edge(author, target, weight=weight)
    return nx.convert_node_labels_to_integers(graph, ordering="sorted", label_attribute="key")


def communities(ties: list[Row]) -> list[Row]:
    graph = _network(ties)
    found: list[Row] = []
    for members in nx.community.louvain_communities(graph, seed=0):
        strength = graph.subgraph(members).degree(weight="weight")
        ranked = [graph.nodes[node] for node in sorted(members, key=lambda node: (-strength[node], node))]
        authors = [node["key"][1] for node in ranked if node["key"][0] == "author"]
        events = [node["name"] for node in ranked if node["key"][0] == "event"]
        found.append(
            {
                "authors": len(authors),
                "events": len(events),
                "such_as": events[:_EXAMPLES],
                "members": authors,
                "handles": [node["handle"] for node in ranked if node.get("handle")],
            }
        )
    found.sort(key=lambda row: (-row["authors"], row["members"]))
    return [{"community": number, **row} for number, row in enumerate(found, 1)]


def central_authors(ties: list[Row]) -> list[Row]:
    graph = _network(ties)
    rows = []
    for node, rank in nx.pagerank(graph).items():
        kind, id = graph.nodes[node]["key"]
        if kind == "author":
            linked = Counter(graph.nodes[other]["key"][0] for other in graph[node])
            # Scaled so that the average node has 1, whatever the size of the network.
            centrality = round(rank * len(graph), 6)
            rows.append(
                {
                    "author": id,
                    "centrality": centrality,
                    "events": linked["event"],
                    "comment_partners": linked["author"],
                    **{name: graph.nodes[node].get(name) for name in ("handle", "display_name")},
                }
            )
    return sorted(rows, key=lambda row: (-row["centrality"], row["author"]))
