"""Comments between groups: the second paper's signal. Cypher counts them, so clusters store no summary."""

from typing import NamedTuple

import numpy as np

from graphevent.core import tuning
from graphevent.core.comment_links import COUNTS, GIVEN, RECEIVED, Links, group_links
from graphevent.core.signals.base import Clusters, Columns, Groups, Signal, log_count, of_both, sided
from graphevent.core.signals.overlap import look_up, overlap
from graphevent.kernels import kernel
from graphevent.sparse import Rows, add_up, row_of_entries, row_totals, strongest

_COUNTS = ("shared_commenters", "total_comments", "mutual_comments", "total_reposts", "total_favourites")


class _Grouped(NamedTuple):
    links: Links
    received: np.ndarray
    traits: Columns


class Comments(Signal):
    name = "comments"
    pair_features = (*_COUNTS, *sided("share", "comments", "comments_by_posters"))

    def group(self, prepared: None, clusters: Clusters, groups: Groups) -> _Grouped:
        links = group_links(clusters.links, groups.group_of, len(groups))
        received = row_totals(links.commenters.offsets, links.commenters.values[:, 0])
        by_posters = row_totals(links.partners.offsets, links.partners.values[:, RECEIVED])
        traits = {
            "comments": log_count(received, 300),
            # Where commenters seldom post, a lack of comments between groups means little.
            "comments_by_posters": np.sqrt(np.minimum(by_posters, received) / (received + 3)),
        }
        return _Grouped(links, received, traits)

    def propose(self, groups: Groups) -> list[np.ndarray]:
        partners = groups.parts[self.name].links.partners
        outside = partners.keys != row_of_entries(partners.offsets)
        total = partners.values[:, GIVEN] + partners.values[:, RECEIVED]
        linked = strongest(partners, total * outside, tuning.MET_BY_COMMENTS)
        return [np.column_stack([row_of_entries(linked.offsets), linked.keys])]

    def measure(self, groups: Groups, pairs: np.ndarray) -> Columns:
        own = groups.parts[self.name]
        counts = dict(zip(COUNTS, _between(pairs, own.links.partners, len(groups)), strict=True))
        received = np.maximum(own.received, 1).astype(np.float32)
        return {
            "shared_commenters": overlap(pairs, own.links.commenters)[0],
            "total_comments": counts["a_on_b"] + counts["b_on_a"],
            "mutual_comments": counts["mutual"],
            "total_reposts": counts["reposts"],
            "total_favourites": counts["favourites"],
            # Sums over clusters count an author once for each of their clusters, so a share can pass 1.
            "larger_share": np.minimum(counts["b_on_a"] / received[pairs[:, 0]], 1),
            "smaller_share": np.minimum(counts["a_on_b"] / received[pairs[:, 1]], 1),
        }

    def features(self, groups: Groups, pairs: np.ndarray, measures: Columns) -> Columns:
        return {
            **{name: log_count(measures[name]) for name in _COUNTS},
            **{name: np.sqrt(measures[name]) for name in sided("share")},
            **of_both(groups.parts[self.name].traits, pairs),
        }

    def belonging(self, prepared: None, clusters: Clusters, groups: Groups, homes: np.ndarray) -> np.ndarray:
        partners = clusters.links.partners
        outside = partners.keys != row_of_entries(partners.offsets)
        total = outside * (partners.values[:, GIVEN] + partners.values[:, RECEIVED])
        with_clusters = add_up(partners._replace(values=total[:, None]), groups.group_of, len(groups))
        return tuning.HOME_BY_COMMENTS * np.log1p(_between(homes, with_clusters, len(groups.group_of))[0])


@kernel
def _between(pairs: np.ndarray, partners: Rows, keys: int) -> np.ndarray:
    """A row for each of COUNTS, where `a` is the larger group."""
    entry_of = np.full(keys, -1, np.int32)
    counts = np.zeros((partners.values.shape[1], len(pairs)), np.float32)
    for pair in range(len(pairs)):
        look_up(entry_of, partners, pairs, pair)
        if entry_of[pairs[pair, 1]] >= 0:
            for column in range(len(counts)):
                counts[column, pair] = partners.values[entry_of[pairs[pair, 1]], column]
    return counts
