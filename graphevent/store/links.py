"""The comment features between clusters, as the queries under cypher/features compute them."""

from collections.abc import Sequence

from graphevent.merging.links import COMMENTERS, LINKED_DAYS, PAIRS, CommentLinks
from graphevent.store.connection import Store
from graphevent.store.frames import frame_of, read_frame, read_one

DAY_MS = 86_400_000
# Someone who would link more pairs of clusters than this in one stretch of time is a bot or a fan of all.
MOST_PAIRS_BY_ONE_PERSON = 100


def comment_links(store: Store, clusters: Sequence[str]) -> CommentLinks:
    """The links among these clusters."""
    pairs = read_one(
        store,
        "features/comment_pairs",
        clusters=clusters,
        reach=LINKED_DAYS * DAY_MS,
        most=MOST_PAIRS_BY_ONE_PERSON,
    )
    commenters = read_frame(store, "features/commenters", COMMENTERS, "clusters", clusters)
    return CommentLinks(frame_of(pairs, PAIRS).sort("a", "b"), commenters.sort("cluster", "commenter"))
