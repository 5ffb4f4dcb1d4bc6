"""Exports. The graph is read in pieces into temporary Parquet, and the file appears only once it is whole."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import polars as pl

from graphevent.errors import InputError
from graphevent.explore import tables
from graphevent.explore.graph_files import write_gexf, write_graphml
from graphevent.explore.networks import document_network, event_network
from graphevent.explore.public import NOTHING, Withheld, withhold_private
from graphevent.explore.table_files import write_csv, write_geojson, write_parquet
from graphevent.explore.targets import writing_to
from graphevent.graph.connection import Store
from graphevent.graph.schema import count_nodes
from graphevent.progress import Advance, Progress

Table = Literal["documents", "comments", "events"]
_TABLE_WRITERS = {".csv": write_csv, ".parquet": write_parquet, ".geojson": write_geojson}
_GRAPH_WRITERS = {".graphml": write_graphml, ".gexf": write_gexf}


@dataclass(frozen=True)
class Exported:
    file: str
    # What the file holds: documents, comments or events, or nodes and edges.
    counts: dict[str, int]
    # Left out of a map for having no place.
    without_place: int = 0
    # Left out for being private. The comments include those on private posts.
    private_documents: int = 0
    private_comments: int = 0


class Snapshot:
    """The graph's tables, each copied to `folder` when first asked for. With `only`, those events' part."""

    def __init__(
        self, store: Store, folder: Path, only: list[str] | None, withheld: Withheld, progress: Progress
    ) -> None:
        self._store, self._folder, self._only = store, folder, only
        self._withheld, self._progress = withheld, progress

    @cached_property
    def documents(self) -> pl.LazyFrame:
        stored = self._by_document("documents", tables.DOCUMENT_ROWS)
        if not self._withheld.events:
            return stored
        # A document's score is its likeness to its cluster, private posts included.
        anew = self._withheld.described.select(
            event_id="id", event_name="name", event_kind="kind", score=pl.lit(None, pl.Float64)
        )
        return stored.update(anew.lazy(), on="event_id", include_nulls=True)

    @cached_property
    def comments(self) -> pl.LazyFrame:
        return self._by_document("comments", tables.COMMENT_ROWS)

    @cached_property
    def commenters(self) -> pl.LazyFrame:
        return self._by_document("commenters", tables.COMMENTER_ROWS)

    @cached_property
    def events(self) -> pl.LazyFrame:
        stored = self._spool("events", tables.event_pieces(self._store, self._only))
        shown = [stored.filter(~pl.col("id").is_in(self._withheld.events)), self._withheld.described.lazy()]
        return pl.concat(shown).sort("score", "documents", "id", descending=[True, True, False])

    def _by_document(self, name: str, schema: dict[str, Any]) -> pl.LazyFrame:
        def pieces(advance: Advance) -> Iterator[pl.DataFrame]:
            for ids in tables.document_ids(self._store, self._only):
                yield tables.read_piece(
                    self._store, f"export_{name}", schema, ids=ids, **self._withheld.parameters
                )
                advance(len(ids))

        total = count_nodes(self._store)["Document"] if self._only is None else None
        with self._progress.step(f"Reading {name}", total, "documents") as advance:
            return self._spool(name, pieces(advance))

    def _spool(self, name: str, pieces: Iterable[pl.DataFrame]) -> pl.LazyFrame:
        paths = []
        for number, piece in enumerate(pieces):
            paths.append(self._folder / f"{name}-{number}.parquet")
            piece.write_parquet(paths[-1], compression="lz4", statistics=False)
        return pl.scan_parquet(paths, glob=False)


def check_format(path: Path, table: Table) -> None:
    formats = [*_TABLE_WRITERS, *([] if table == "comments" else _GRAPH_WRITERS)]
    if path.suffix.lower() not in formats:
        raise InputError(
            f"The name {path} does not say in which format to write the {table}. "
            f"End it in one of {', '.join(formats)}."
        )


def export(
    reading: AbstractContextManager[Store],
    path: Path,
    table: Table,
    only: list[str] | None,
    include_private: bool,
    progress: Progress,
) -> Exported:
    """`reading` gives the store, and raises at its end if the events changed meanwhile."""
    with writing_to(path) as partial, reading as store:
        withheld = NOTHING if include_private else withhold_private(store, only, progress)
        counts, without_place = _write(
            Snapshot(store, partial.parent, only, withheld, progress), partial, table
        )
    return Exported(str(path), counts, without_place, withheld.documents, withheld.comments)


def _write(snapshot: Snapshot, path: Path, table: Table) -> tuple[dict[str, int], int]:
    if path.suffix in _GRAPH_WRITERS:
        build = event_network if table == "events" else document_network
        network = build(snapshot.documents, snapshot.events, snapshot.commenters)
        nodes, edges = _GRAPH_WRITERS[path.suffix](network, path)
        return {"nodes": nodes, "edges": edges}, 0
    rows = getattr(snapshot, table)
    kept = rows.drop_nulls("latitude") if path.suffix == ".geojson" else rows
    _TABLE_WRITERS[path.suffix](kept, path)
    total, written = (frame.select(pl.len()).collect().item() for frame in (rows, kept))
    return {table: written}, total - written
