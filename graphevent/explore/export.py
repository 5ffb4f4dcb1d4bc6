"""Exports. The graph is read in pieces into temporary Parquet, and the file appears only once it is whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from graphevent.errors import InputError
from graphevent.explore import tables
from graphevent.explore.graph_files import write_gexf, write_graphml
from graphevent.explore.levels import DEVELOPMENT_ROWS, STORY_ROWS, development_rows, story_rows
from graphevent.explore.listing import check_kind
from graphevent.explore.networks import document_network, event_network
from graphevent.explore.pseudonyms import DROPPED, Pseudonyms
from graphevent.explore.public import NOTHING, Withheld, withhold_private
from graphevent.explore.table_files import pieces_of, write_csv, write_geojson, write_parquet
from graphevent.explore.targets import writing_to
from graphevent.graph.connection import Store
from graphevent.graph.schema import count_nodes
from graphevent.progress import Advance, Progress
from graphevent.readers.edits import MARK, marks

_SCHEMAS = {
    "documents": tables.DOCUMENT_ROWS,
    "events": tables.EVENT_ROWS,
    "comments": tables.COMMENT_ROWS,
    "stories": STORY_ROWS,
    "developments": DEVELOPMENT_ROWS,
}
# The sheets of a whole workbook.
_LEVELS = ("documents", "events", "stories", "developments")
# The column by which a table's rows belong to another's, that table, and its column.
_BELONGING = {"commenters": ("document", "documents", "id"), "stories": ("id", "events", "story_id")}
# The columns that hold a row's event and its name, in the tables that `correct` reads back.
_EDITABLE = {"documents": ("event_id", "event_name"), "events": ("id", "name")}
_QUOTING = ("event_name", "name", "title", "description", "text", "tags", "keywords", "headline")
_TABLE_WRITERS = {".csv": write_csv, ".parquet": write_parquet, ".geojson": write_geojson}
_GRAPH_WRITERS = {".graphml": write_graphml, ".gexf": write_gexf}


@dataclass(frozen=True)
class Request:
    table: str
    kind: str | None = None
    columns: Sequence[str] | None = None
    include_private: bool = False
    pseudonymise: bool = False

    def usual_columns(self, table: str, suffix: str) -> list[str]:
        if self.pseudonymise:
            return [name for name in _SCHEMAS[table] if name not in DROPPED]
        return [*_SCHEMAS[table], *[MARK] * (table in _EDITABLE and suffix in (".csv", ".xlsx"))]

    def check(self, path: Path) -> None:
        suffix = path.suffix.lower()
        formats = [".xlsx", *_TABLE_WRITERS, *([] if self.table == "comments" else _GRAPH_WRITERS)]
        if suffix not in formats:
            raise InputError(
                f"The name {path} does not say in which format to write the {self.table}. "
                f"End it in one of {', '.join(formats)}."
            )
        check_kind(self.kind)
        if self.columns is None:
            return
        if suffix in _GRAPH_WRITERS:
            raise InputError("A graph has no columns. Drop --columns, or write a table.")
        known = self.usual_columns(self.table, suffix)
        for name in self.columns or [""]:
            if name not in known:
                table = "pseudonymised " * self.pseudonymise + self.table
                raise InputError(f"The {table} have no column {name!r}. Choose among {','.join(known)}.")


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
    # The columns written that hold what people wrote.
    text_columns: Sequence[str] = ()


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
        anew = self._withheld.described.lazy().update(stored.select("id", "story_id"), on="id")
        shown = [stored.filter(~pl.col("id").is_in(self._withheld.events)), anew]
        return pl.concat(shown).sort("score", "documents", "id", descending=[True, True, False])

    @property
    def stories(self) -> pl.LazyFrame:
        withheld = self._withheld
        if self._only is not None and not withheld.include_private:
            # A story is described by all its events, also those that were not asked for.
            withheld = withhold_private(self._store, None, self._progress)
        return story_rows(self._store, withheld).lazy()

    @property
    def developments(self) -> pl.LazyFrame:
        return development_rows(self._store, self._only, self._withheld).lazy()

    def shown(self, name: str, kind: str | None, names: Pseudonyms | None) -> pl.LazyFrame:
        """One of the tables, as it goes into a file."""
        rows = getattr(self, name)
        if name == "events":
            rows = rows.filter(kind=kind) if kind else rows
        elif kind or name == "stories":
            column, table, key = _BELONGING.get(name, ("event_id", "events", "id"))
            wanted = self.shown(table, kind, None).select(key).collect().to_series()
            rows = rows.filter(pl.col(column).is_in(wanted.implode()))
        if not names:
            return rows
        with self._progress.step(f"Pseudonymising {name}"):
            pieces = chain([rows.clear().collect()], pieces_of(rows))
            rows = self._spool(f"{name}-pseudonymised", map(names.table, pieces))
        # The order of the true ids would tell of them.
        order = {"documents": ["id"], "comments": ["document_id", "created_at", "id"]}.get(name)
        return rows.sort(order) if order else rows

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


def export(
    reading: AbstractContextManager[Store],
    path: Path,
    request: Request,
    only: list[str] | None,
    names: Pseudonyms | None,
    progress: Progress,
) -> Exported:
    """`reading` gives the store, and raises at its end if the events changed meanwhile."""
    with writing_to(path) as new, reading as store:
        withheld = NOTHING if request.include_private else withhold_private(store, only, progress)
        snapshot = Snapshot(store, new.parent, only, withheld, progress)
        shown = partial(snapshot.shown, kind=request.kind, names=names)
        if new.suffix in _GRAPH_WRITERS:
            counts, without_place = _write_graph(shown, new, request), 0
        else:
            counts, without_place = _write_tables(shown, new, request, progress)
    quoting = [name for name in request.columns or _SCHEMAS[request.table] if name in _QUOTING]
    return Exported(str(path), counts, without_place, withheld.documents, withheld.comments, quoting)


def _write_graph(shown: Callable[[str], pl.LazyFrame], path: Path, request: Request) -> dict[str, int]:
    build = event_network if request.table == "events" else document_network
    nodes, edges = _GRAPH_WRITERS[path.suffix](
        build(*map(shown, ("documents", "events", "commenters"))), path
    )
    return {"nodes": nodes, "edges": edges}


def _write_tables(
    shown: Callable[[str], pl.LazyFrame], path: Path, request: Request, progress: Progress
) -> tuple[dict[str, int], int]:
    """Returns the rows of each table, and how many were left out of a map."""
    is_whole = path.suffix == ".xlsx" and request.table == "documents" and not request.columns
    sheets, without_place = {}, 0
    for name in _LEVELS if is_whole else [request.table]:
        rows, columns = shown(name), list(request.columns or request.usual_columns(name, path.suffix))
        if path.suffix == ".geojson":
            without_place = rows.select(pl.col("latitude").null_count()).collect().item()
            rows, columns = rows.drop_nulls("latitude"), [*columns, "latitude", "longitude"]
        sheets[name] = rows.select(
            marks(*_EDITABLE[name]) if column == MARK else column for column in dict.fromkeys(columns)
        )
    with progress.step("Writing the file"):
        if path.suffix == ".xlsx":
            from graphevent.explore.workbooks import write_workbook

            write_workbook(sheets, path)
        else:
            _TABLE_WRITERS[path.suffix](sheets[request.table], path)
    return {name: rows.select(pl.len()).collect().item() for name, rows in sheets.items()}, without_place
