"""Comment features for clusters that are in no graph, such as training's, by the product's own Cypher."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import count
from threading import Lock

import polars as pl

from graphevent.core.collection import LinkCounter
from graphevent.core.comment_links import NO_LINKS, CommentLinks
from graphevent.graph.batches import write_rows
from graphevent.graph.connection import Store
from graphevent.graph.links import comment_links
from graphevent.graph.schema import writing
from graphevent.graph.server.local import LocalServer
from graphevent.progress import SILENT, Progress
from graphevent.scratch import scratch_folder
from graphevent.stages.cluster_window import CLUSTER_TIMES


@contextmanager
def scratch_link_counter(progress: Progress = SILENT) -> Iterator[LinkCounter]:
    """Yield `count_links(documents, comments, memberships[id, cluster])`, where a `parent` is a document.

    A private server starts at the first call that has comments, whatever NEO4J_URI says, and is deleted at
    the end. Clusters are named in the result by the text of their `cluster`.
    """
    with ExitStack() as held:
        yield _Counter(held, progress)


class _Counter:
    def __init__(self, held: ExitStack, progress: Progress) -> None:
        self._held, self._progress = held, progress
        self._calls, self._mutex = count(), Lock()

    @cached_property
    def _store(self) -> Store:
        server = LocalServer(self._held.enter_context(scratch_folder()))
        store = self._held.enter_context(Store(server.start(self._progress)))
        self._held.enter_context(server.in_use())
        with writing(store, "train"):
            return store

    def __call__(
        self, documents: pl.DataFrame, comments: pl.DataFrame, memberships: pl.DataFrame
    ) -> CommentLinks:
        placed = documents.join(memberships.select("id", pl.col("cluster").cast(pl.String)), on="id")
        comments = comments.drop_nulls("author").join(placed, left_on="parent", right_on="id", how="semi")
        if comments.is_empty():
            return NO_LINKS
        # Each call's nodes have ids of their own, which is cheaper than deleting the last call's.
        with self._mutex:
            prefix, store = f"{next(self._calls)}:", self._store
        clusters = _write(store, prefix, placed, comments)
        pairs, commenters = comment_links(store, clusters)
        return CommentLinks(
            pairs.with_columns(pl.col("a", "b").str.strip_prefix(prefix)),
            commenters.with_columns(pl.col("cluster", "commenter").str.strip_prefix(prefix)),
        )


def _write(store: Store, prefix: str, placed: pl.DataFrame, comments: pl.DataFrame) -> list[str]:
    """Write all that the features can see. One author's documents in one cluster count as one."""
    moments = placed.group_by("cluster").agg(moment=CLUSTER_TIMES["moment"])
    albums = (
        placed.select("id", "cluster", "author")
        .join(
            comments.select(id="parent", comment=pl.concat_list(prefix + pl.col("author"), "kind")),
            on="id",
            how="left",
        )
        .group_by("cluster", "author")
        .agg(comments=pl.col("comment").drop_nulls())
        .filter((pl.col("comments").list.len() > 0) | pl.col("author").is_in(comments["author"].implode()))
        .with_columns(author=prefix + pl.col("author"))
    )
    people = prefix + pl.concat([albums["author"].str.strip_prefix(prefix), comments["author"]]).drop_nulls()
    write_rows(store, "write/authors", people.unique().to_list())
    clusters = (
        albums.group_by("cluster")
        .agg("author", "comments")
        .join(moments, on="cluster")
        .select(prefix + pl.col("cluster"), "moment", "author", "comments")
    )
    write_rows(store, "write/scratch_clusters", clusters.rows())
    return clusters.to_series().to_list()
