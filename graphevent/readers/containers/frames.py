"""Tables whose columns have types: Parquet files, and polars and pandas frames."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import polars as pl

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.columns import distinct
from graphevent.readers.containers.table import ROW, Table
from graphevent.readers.sink import Sink
from graphevent.readers.values.cells import text_column, without_surrogates

PARQUET_MAGIC = b"PAR1"


def open_parquet(name: str, file: IO[bytes]) -> Table:
    # Polars cannot spell every name on Linux. But on Windows it would read an open file whole, and only once.
    source = Path(file.name).absolute() if os.name == "nt" else file
    return _polars_table(name, lambda: pl.scan_parquet(source, glob=False))


def open_frame(name: str, frame: Any) -> Table:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return _polars_table(name, frame.lazy)
    if not hasattr(frame, "iloc") or not hasattr(frame, "columns"):
        raise InputError(f"A {type(frame).__name__} cannot be loaded. Pass a path or a data frame.")
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = distinct(without_surrogates(str(column)) for column in frame.columns)

    def pieces(wanted: Sequence[str], sink: Sink) -> Iterator[pl.DataFrame]:
        for start in range(0, len(frame), limits.PIECE_ROWS):
            rows = frame.iloc[start : start + limits.PIECE_ROWS]
            piece = pl.DataFrame({name: _from_pandas(rows.iloc[:, columns.index(name)]) for name in wanted})
            yield piece.with_row_index(ROW, start + 1)

    return Table(name, "row", columns, pieces)


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{name} cannot be read ({cause}). Export it again.") from None


def _polars_table(name: str, scan: Callable[[], pl.LazyFrame]) -> Table:
    with _explained(name):
        schema = enumerate(scan().collect_schema().items())
    columns = dict(leaf for number, (path, dtype) in schema for leaf in _leaves(path, pl.nth(number), dtype))

    def pieces(wanted: Sequence[str], sink: Sink) -> Iterator[pl.DataFrame]:
        with _explained(name):
            rows = scan().select(columns[column].alias(column) for column in wanted)
            for start in range(0, rows.select(pl.len()).collect().item(), limits.PIECE_ROWS):
                yield rows.slice(start, limits.PIECE_ROWS).collect().with_row_index(ROW, start + 1)

    return Table(name, "row", list(columns), pieces)


def _leaves(path: str, column: pl.Expr, dtype: Any) -> Iterator[tuple[str, pl.Expr]]:
    if isinstance(dtype, pl.Struct):
        for part in dtype.fields:
            yield from _leaves(f"{path}.{part.name}", column.struct[part.name], part.dtype)
    else:
        yield path, column


def _from_pandas(column: Any) -> pl.Series:
    """polars' own conversion needs pyarrow, and fails on mixed types and on lone surrogates."""
    if column.dtype.kind == "M":
        zone = "UTC" if getattr(column.dt, "tz", None) else None
        moments = column.dt.tz_convert("UTC").dt.tz_localize(None) if zone else column
        return pl.Series(moments.astype("datetime64[ms]").to_numpy()).dt.replace_time_zone(zone)
    if column.dtype.kind == "f":
        return pl.Series(column.to_numpy(dtype=f"f{max(column.dtype.itemsize, 4)}", na_value=float("nan")))
    return text_column(column.astype(object).where(column.notna(), None).tolist())
