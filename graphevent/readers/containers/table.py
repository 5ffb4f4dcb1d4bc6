"""What every kind of table looks like to the code that reads posts or labels from it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import polars as pl

from graphevent.readers import limits
from graphevent.readers.sink import Sink
from graphevent.readers.values.cells import text_column

# The column of row numbers, under a name that no table uses.
ROW = "\x00row"
# A title or the details of an export may stand above the header.
HEADER_WITHIN = 50


class Table(NamedTuple):
    name: str
    unit: str
    columns: list[str]
    # Yields the given columns and ROW, and gives the sink any row that is too broken to have columns.
    pieces: Callable[[Sequence[str], Sink], Iterator[pl.DataFrame]]

    def read(self, wanted: Sequence[str], sink: Sink) -> Iterator[pl.DataFrame]:
        sink.begin(self.name, self.unit)
        return self.pieces(list(dict.fromkeys(wanted)), sink)


def in_pieces(rows: Iterator[Sequence[Any]], wanted: Sequence[str], sink: Sink) -> Iterator[pl.DataFrame]:
    """For a parser that gives a row at a time, and keeps the sink at that row."""
    for first in rows:
        # One list of all cells: an object for each row would keep the garbage collector busy.
        numbers, cells, full = [sink.row], [*first], sink.size + limits.CHUNK_BYTES
        while sink.size < full and (row := next(rows, None)):
            numbers.append(sink.row)
            cells += row
        columns = {name: text_column(cells[place :: len(first)]) for place, name in enumerate(wanted)}
        yield pl.DataFrame({ROW: numbers, **columns})
