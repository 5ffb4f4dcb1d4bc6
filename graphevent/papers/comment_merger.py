"""The second paper's merge classifier (section 3): comment features alone, and one round of a strategy."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core.comment_links import GIVEN, MUTUAL, RECEIVED, CommentLinks, Links, index_links
from graphevent.core.merging.settings import PAPER_THETA
from graphevent.core.merging.strategies import AGREEMENT, merge_all, merge_fcfs
from graphevent.core.network import Scorer, probabilities
from graphevent.measures import score
from graphevent.papers.obstacles import NotPossibleError
from graphevent.papers.parts import objective
from graphevent.sparse import row_of_entries, row_totals

FEATURES = ("log_total", "log_mutual", "smaller_share", "larger_share")
FALSE_MERGE_COST = 2.0
# The most conservative first, since the first of equals is kept.
THETAS = (0.999, PAPER_THETA, 0.99, 0.98, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5)
MIN_PAIRS_OF_A_KIND = 5


class LinkedPairs(NamedTuple):
    """Each pair of clusters with a comment between them, the earlier cluster first."""

    clusters: int
    pairs: np.ndarray
    total: np.ndarray
    mutual: np.ndarray
    shares: np.ndarray  # for each of the two, the part of its comments that came from the other's authors

    def only(self, kept: np.ndarray) -> "LinkedPairs":
        return LinkedPairs(self.clusters, *(column[kept] for column in self[1:]))

    def probability(self, merger: Scorer) -> np.ndarray:
        return probabilities(merger.network, self.features[:, list(map(FEATURES.index, merger.features))])

    @property
    def features(self) -> np.ndarray:
        columns = np.log1p(self.total), np.log1p(self.mutual), np.sort(self.shares, axis=1)
        return np.column_stack(columns).astype(np.float32)


class Mistakes(NamedTuple):
    """Of the classifier's own decisions, on linked pairs of pure clusters."""

    pairs: int
    same_event: int
    false_positives: int
    false_negatives: int


def linked_pairs(links: Links) -> LinkedPairs:
    partners, commenters = links
    own = row_of_entries(partners.offsets)
    once = own < partners.keys
    pairs, counts = np.column_stack([own[once], partners.keys[once]]), partners.values[once].astype(np.int64)
    received = np.maximum(row_totals(commenters.offsets, commenters.values[:, 0]), 1)
    shares = counts[:, [RECEIVED, GIVEN]] / received[pairs]
    return LinkedPairs(
        len(received), pairs, counts[:, GIVEN] + counts[:, RECEIVED], counts[:, MUTUAL], shares
    )


def numbered_pairs(links: CommentLinks, cluster_of: np.ndarray) -> LinkedPairs:
    """From links that name each cluster by its number."""
    return linked_pairs(index_links(links, pl.int_range(cluster_of.max() + 1, eager=True).cast(pl.String)))


def merge_once(
    linked: LinkedPairs, probability: np.ndarray, strategy: str, theta: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each cluster's founder, and the pair that joined it or -1."""
    if strategy == "all":
        return merge_all(linked.clusters, linked.pairs, probability)
    return merge_fcfs(linked.clusters, linked.pairs, probability, AGREEMENT if strategy == "fcfs" else theta)


def pure_events(cluster_of: np.ndarray, events: np.ndarray) -> np.ndarray:
    """Each cluster's one event, or -1 if it has documents of several."""
    event_of = np.empty(cluster_of.max() + 1, np.int64)
    event_of[cluster_of] = events
    event_of[cluster_of[event_of[cluster_of] != events]] = -1
    return event_of


def _pure_pairs(
    linked: LinkedPairs, cluster_of: np.ndarray, events: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Which pairs are of two pure clusters, and for those, whether they are of one event."""
    one, other = pure_events(cluster_of, events)[linked.pairs].T
    pure = (one >= 0) & (other >= 0)
    return pure, (one == other)[pure]


def fit_merger(linked: LinkedPairs, cluster_of: np.ndarray, events: np.ndarray) -> Scorer:
    """Train on the validation set's pure clusters, and tune θ on all of its clusters."""
    from graphevent.training.perceptron import fit_network

    pure, same = _pure_pairs(linked, cluster_of, events)
    if min(same.sum(), (~same).sum()) < MIN_PAIRS_OF_A_KIND:
        raise NotPossibleError(
            f"comments link {same.sum():,} pairs of pure validation clusters within an event and "
            f"{(~same).sum():,} across events, and the classifier needs {MIN_PAIRS_OF_A_KIND} of each"
        )
    network = fit_network(
        linked.features[pure], same, hidden=(8,), cost=FALSE_MERGE_COST, steps=1000, rate=0.02
    )
    merger = Scorer(FEATURES, network, PAPER_THETA)
    probability = linked.probability(merger)

    def quality(theta: float) -> float:
        return objective(score(events, merge_once(linked, probability, "fcfs-theta", theta)[0][cluster_of]))

    return replace(merger, threshold=max(THETAS, key=quality))


def count_mistakes(
    merger: Scorer, linked: LinkedPairs, cluster_of: np.ndarray, events: np.ndarray
) -> Mistakes:
    pure, same = _pure_pairs(linked, cluster_of, events)
    merges = linked.probability(merger)[pure] >= AGREEMENT
    return Mistakes(len(same), int(same.sum()), int((merges & ~same).sum()), int((~merges & same).sum()))
