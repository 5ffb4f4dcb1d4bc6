"""The three ways of Becker, Xiao, Naaman and Gravano to act on merge predictions that disagree.

Groups are numbered in order of first appearance. A strategy gives, for each group, the pair that drew it to
an earlier one, or -1 if it stays or founds.
"""

import numpy as np

from graphevent.kernels import kernel
from graphevent.sparse import bucket

# The classifier's own decision: below this, it says that a pair should stay apart.
AGREEMENT = 0.5


def merge_all(count: int, pairs: np.ndarray, probability: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Merge-ALL: follow every agreeing pair. Gives each group's founder, and the pair that joined it."""
    import networkx as nx

    graph: nx.Graph = nx.Graph()
    agreeing = np.flatnonzero(probability >= AGREEMENT)
    graph.add_weighted_edges_from(zip(*pairs[agreeing].T.tolist(), agreeing.tolist(), strict=True), "pair")
    founder, reason = np.arange(count), np.full(count, -1)
    for component in nx.connected_components(graph):
        oldest = min(component)
        for reached, group in nx.bfs_edges(graph, oldest):
            founder[group], reason[group] = oldest, graph.edges[reached, group]["pair"]
    return founder, reason


def merge_fcfs(
    count: int, pairs: np.ndarray, probability: np.ndarray, theta: float = AGREEMENT
) -> tuple[np.ndarray, np.ndarray]:
    """Merge-FCFS, and with a θ Merge-FCFS-θ. Gives each group's founder, and the pair that joined it.

    Each group in turn joins an earlier founder who agrees with probability θ or more, the surest if there are
    several, unless a member who is already there objects. Only scored pairs can object.
    """
    starts, by_later = bucket(pairs.max(axis=1, initial=0), count)
    return _first_come(starts, by_later, pairs.min(axis=1, initial=count), probability, float(theta))


@kernel
def _first_come(
    starts: np.ndarray, by_later: np.ndarray, earlier: np.ndarray, probability: np.ndarray, theta: float
) -> tuple[np.ndarray, np.ndarray]:
    count = len(starts) - 1
    founder, reason, objects_to = np.arange(count), np.full(count, -1), np.full(count, -1)
    for group in range(count):
        own = by_later[starts[group] : starts[group + 1]]
        for pair in own:
            if probability[pair] < min(theta, AGREEMENT):
                objects_to[founder[earlier[pair]]] = group
        for pair in own:
            other = earlier[pair]
            admitted = founder[other] == other and objects_to[other] != group and probability[pair] >= theta
            if admitted and (reason[group] < 0 or probability[pair] > probability[reason[group]]):
                founder[group], reason[group] = other, pair
    return founder, reason
