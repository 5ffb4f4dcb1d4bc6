"""Tables whose columns have types: Parquet files, and polars and pandas frames."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO, Any

import polars as pl

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.columns import distinct
from graphevent.readers.containers.table import ROW, Table
from graphevent.readers.sink import Sink
from graphevent.readers.values.cells import text_column, without_surrogates

PARQUET_MAGIC = b"PAR1"
_UNREADABLE = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)


def open_parquet(name: str, file: IO[bytes]) -> Table:
    # An open file, since polars would take some names for patterns or addresses.
    return _polars_table(name, lambda: pl.scan_parquet(file))


def open_frame(name: str, frame: Any) -> Table:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return _polars_table(name, frame.lazy)
    if not hasattr(frame, "iloc") or not hasattr(frame, "columns"):
        raise InputError(
            f"A {type(frame).__name__} cannot be loaded. Pass a path, or a pandas or polars frame."
        )
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = distinct(without_surrogates(str(column)) for column in frame.columns)
    return Table(name, "row", columns, partial(_pandas_pieces, frame, columns))


def _polars_table(name: str, scan: Callable[[], pl.LazyFrame]) -> Table:
    def refusal(error: BaseException) -> InputError:
        return InputError(f"{name} cannot be read ({str(error).partition(chr(10))[0]}). Export it again.")

    try:
        schema = scan().collect_schema()
    except _UNREADABLE as error:
        raise refusal(error) from None
    columns: dict[str, pl.Expr] = {}
    for number, (column, dtype) in enumerate(schema.items()):
        columns.update(_leaves(column, pl.nth(number), dtype))

    def pieces(wanted: Sequence[str], sink: Sink) -> Iterator[pl.DataFrame]:
        try:
            rows = scan().select(columns[column].alias(column) for column in wanted)
            total = rows.select(pl.len()).collect().item()
            for start in range(0, total, limits.PIECE_ROWS):
                yield rows.slice(start, limits.PIECE_ROWS).collect().with_row_index(ROW, start + 1)
        except _UNREADABLE as error:
            raise refusal(error) from None

    return Table(name, "row", list(columns), pieces)


def _leaves(path: str, column: pl.Expr, dtype: Any) -> Iterator[tuple[str, pl.Expr]]:
    if isinstance(dtype, pl.Struct):
        for part in dtype.fields:
            yield from _leaves(f"{path}.{part.name}", column.struct[part.name], part.dtype)
    else:
        yield path, column


def _pandas_pieces(
    frame: Any, columns: list[str], wanted: Sequence[str], sink: Sink
) -> Iterator[pl.DataFrame]:
    for start in range(0, len(frame), limits.PIECE_ROWS):
        rows = frame.iloc[start : start + limits.PIECE_ROWS]
        piece = pl.DataFrame({name: _from_pandas(rows.iloc[:, columns.index(name)]) for name in wanted})
        yield piece.with_row_index(ROW, start + 1)


def _from_pandas(column: Any) -> pl.Series:
    """polars' own conversion needs pyarrow, and fails on mixed types and on lone surrogates."""
    if column.dtype.kind == "M":
        zone = "UTC" if getattr(column.dt, "tz", None) else None
        moments = column.dt.tz_convert("UTC").dt.tz_localize(None) if zone else column
        return pl.Series(moments.astype("datetime64[ms]").to_numpy()).dt.replace_time_zone(zone)
    if column.dtype.kind == "f":
        return pl.Series(column.to_numpy(dtype=f"f{max(column.dtype.itemsize, 4)}", na_value=float("nan")))
    return text_column(column.astype(object).where(column.notna(), None).tolist())
