"""Exports. The graph is read in pieces into temporary Parquet, and the file appears only once it is whole."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from graphevent.errors import InputError
from graphevent.explore import tables
from graphevent.explore.graph_files import write_gexf, write_graphml
from graphevent.explore.networks import document_network, event_network
from graphevent.explore.table_files import write_csv, write_geojson, write_parquet
from graphevent.files import replacing
from graphevent.graph.connection import Store
from graphevent.graph.schema import count_nodes
from graphevent.progress import Progress

_TABLE_WRITERS = {".csv": write_csv, ".parquet": write_parquet, ".geojson": write_geojson}
_GRAPH_WRITERS = {".graphml": write_graphml, ".gexf": write_gexf}


@dataclass(frozen=True)
class Exported:
    file: str
    # What the file holds: documents or events, or nodes and edges.
    counts: dict[str, int]
    # Left out of a map for having no place.
    without_place: int = 0


class Snapshot:
    """The graph's tables, each copied to `folder` when first asked for. With `events`, only their part."""

    def __init__(self, store: Store, folder: Path, events: list[str] | None, progress: Progress) -> None:
        self._store, self._folder, self._only, self._progress = store, folder, events, progress

    @cached_property
    def documents(self) -> pl.LazyFrame:
        return self._spool("documents", self._by_document("Reading documents", tables.documents_piece))

    @cached_property
    def comments(self) -> pl.LazyFrame:
        return self._spool("comments", self._by_document("Reading comments", tables.comments_piece))

    @cached_property
    def events(self) -> pl.LazyFrame:
        pieces = self._spool("events", tables.event_pieces(self._store, self._only))
        return pieces.sort("score", "documents", "id", descending=[True, True, False])

    def _by_document(self, step: str, read: Callable[..., pl.DataFrame]) -> Iterator[pl.DataFrame]:
        total = count_nodes(self._store)["Document"] if self._only is None else None
        with self._progress.step(step, total, "documents") as advance:
            for ids in tables.document_ids(self._store, self._only):
                yield read(self._store, ids)
                advance(len(ids))

    def _spool(self, name: str, pieces: Iterable[pl.DataFrame]) -> pl.LazyFrame:
        paths = []
        for number, piece in enumerate(pieces):
            paths.append(self._folder / f"{name}-{number}.parquet")
            piece.write_parquet(paths[-1], compression="lz4", statistics=False)
        return pl.scan_parquet(paths, glob=False)


def check_target(path: Path) -> None:
    if path.suffix.lower() not in _TABLE_WRITERS | _GRAPH_WRITERS:
        endings = ", ".join([*_TABLE_WRITERS, *_GRAPH_WRITERS])
        raise InputError(f"The name {path} does not say which format to write. End it in one of {endings}.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file that can be replaced. Choose another name.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Make it, or choose another name.")


def export(
    steady: AbstractContextManager[Store],
    path: Path,
    of_events: bool,
    only: list[str] | None,
    progress: Progress,
) -> Exported:
    """`steady` gives the store, and raises at its end if the result changed meanwhile."""
    try:
        with replacing(path) as partial, steady as store:
            snapshot = Snapshot(store, partial.parent, only, progress)
            counts, without_place = _write(snapshot, partial, of_events)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Mend that, or choose another folder."
        ) from None
    return Exported(str(path), counts, without_place)


def _write(snapshot: Snapshot, path: Path, of_events: bool) -> tuple[dict[str, int], int]:
    if path.suffix in _GRAPH_WRITERS:
        build = event_network if of_events else document_network
        network = build(snapshot.documents, snapshot.events, snapshot.comments)
        nodes, edges = _GRAPH_WRITERS[path.suffix](network, path)
        return {"nodes": nodes, "edges": edges}, 0
    table = snapshot.events if of_events else snapshot.documents
    kept = table.drop_nulls("latitude") if path.suffix == ".geojson" else table
    _TABLE_WRITERS[path.suffix](kept, path)
    total, written = (frame.select(pl.len()).collect().item() for frame in (table, kept))
    return {"events" if of_events else "documents": written}, total - written
