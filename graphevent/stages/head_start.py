"""A first run's computing, done from the staged rows while the server starts and loads them.

The stages write the same things in the same order as ever. They only find their results ready, and are
spared reading back what they have just written. So a run that is killed is finished in the usual way.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

import polars as pl

from graphevent.core.comment_links import NO_LINKS
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.window import cut_windows
from graphevent.graph.connection import Store
from graphevent.graph.events import MEMBERS
from graphevent.graph.schema import count_nodes
from graphevent.graph.state import read_note, read_state
from graphevent.graph.windows import Mark, as_read
from graphevent.progress import Progress
from graphevent.readers import Staged
from graphevent.stages.cluster_window import find_clusters
from graphevent.stages.deciding import BATCH_CLUSTERS, decide
from graphevent.stages.executors import cores, threads
from graphevent.stages.ids import WINDOW_POSITIONS, cluster_ids
from graphevent.stages.in_memory import staged_tables
from graphevent.stages.methods import Chosen
from graphevent.tables import ARRIVAL, conform, in_arrival_order

# All of a head start's documents are in memory at once, so larger input goes window by window instead.
MOST_ROWS, _MOST_BYTES = 500_000, 200 * 2**20


def fits_in_memory(staged: Staged) -> bool:
    rows = sum(report.documents + report.comments for report in staged.reports)
    size = sum(piece.stat().st_size for piece in staged.documents + staged.comments)
    return bool(staged.documents) and rows <= MOST_ROWS and size <= _MOST_BYTES


def is_blank(store: Store) -> bool:
    """Whether nothing in the graph, nor anything that it remembers, bears on what a run makes."""
    state = read_state(store)
    return not (
        any(count_nodes(store).values())
        or state.model
        or state.table_platforms
        or state.interrupted
        or any(read_note(store, name) for name in ("deleted", "corrections"))
    )


class HeadStart:
    """Each result is awaited when it is asked for, and raises what its computing raised."""

    def __init__(self, model: Chosen, pool: Executor, executor: Executor) -> None:
        self._model, self._pool, self._executor = model, pool, executor
        self._windows: list[Future[pl.DataFrame]] = []
        self._hashes: set[str] = set()
        self._naming = Lock()
        self._decided: Future[pl.DataFrame | None] | None = None
        # For `load` to fill with the `id` and `node` of the documents that it creates.
        self.created: list[pl.DataFrame] = []

    def begin(
        self, staged: Staged, folder: Path, prefix: str, await_kernels: Callable[[], None], progress: Progress
    ) -> None:
        def prepare() -> pl.DataFrame:
            folder.mkdir()
            documents, comments = staged_tables(staged, folder, prefix)
            documents = in_arrival_order(as_read(documents.with_columns(node="id")))
            self._model.prepare_for(documents, progress)
            await_kernels()
            cuts = cut_windows(len(documents), None if self._model.method.windowed else len(documents))
            for number, cut in enumerate(cuts):
                self._windows.append(self._pool.submit(self._cluster, documents[slice(*cut)], number))
            # Comments are counted in Cypher, so their merge must wait for the graph.
            if comments.is_empty():
                self._decided = self._pool.submit(self._decide)
            return documents

        self._documents = self._pool.submit(prepare)

    def await_preparation(self) -> None:
        """To be called once the load has ended, and before any of the following."""
        self.documents = self._documents.result().drop("node")
        self.nodes = pl.concat(self.created, rechunk=True)

    def window_ends(self, sizes: list[int]) -> list[Mark]:
        last = self.documents[pl.Series(sizes).cum_sum() - 1]
        return last.select(ARRIVAL.dt.epoch("ms"), "id").rows()

    def window(self, number: int) -> pl.DataFrame:
        """As `find_clusters`, with each cluster's `id`."""
        clusters = self._windows[number].result()
        listed = clusters.select("cluster", id="node").explode("id")
        listed = listed.join(self.nodes, on="id", maintain_order="left")
        return clusters.with_columns(listed.group_by("cluster", maintain_order=True).agg("node")["node"])

    def members(self) -> pl.DataFrame:
        """All clusters, as `read_members` would give them."""
        clusters = self._clusters().with_columns(documents=pl.col("node").list.len())
        return conform(clusters, pl.Schema(MEMBERS))

    def decided(self) -> pl.DataFrame | None:
        """What `decide` makes of all clusters if there are no comments, or None."""
        return self._decided.result() if self._decided else None

    def in_events(self, members: pl.DataFrame) -> pl.DataFrame:
        """The documents, each with the `event` that its cluster has in `members`."""
        placed = self._clusters().join(members.select("id", "event"), on="id").select("event", id="node")
        return self.documents.join(placed.explode("id"), on="id", maintain_order="left")

    def _clusters(self) -> pl.DataFrame:
        return pl.concat(window.result() for window in self._windows)

    def _cluster(self, documents: pl.DataFrame, number: int) -> pl.DataFrame:
        clusters = find_clusters(documents.clear(), documents, self._model.method)
        with self._naming:
            ids = cluster_ids(
                clusters["first"].to_list(), lambda wanted: [*self._hashes.intersection(wanted)]
            )
            self._hashes.update(id[1:] for id in ids)
        return clusters.with_columns(
            id=pl.Series(ids), position=pl.col("cluster") + number * WINDOW_POSITIONS
        )

    def _decide(self) -> pl.DataFrame | None:
        if not 0 < len(members := self.members()) <= BATCH_CLUSTERS:
            return None
        fresh = members["id"].to_list()
        return decide(self._model.method, MergeSettings(), members, fresh, NO_LINKS, self._executor.map)


@contextmanager
def head_start(model: Chosen, executor: Executor) -> Iterator[HeadStart]:
    # The server is the slower of the two, so it is left a core.
    with threads(max(cores() - 1, 1)) as pool:
        yield HeadStart(model, pool, executor)
