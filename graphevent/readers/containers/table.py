"""What every kind of table looks like to the code that reads posts or labels from it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from graphevent.readers.columns import familiarity
from graphevent.readers.sink import Sink

# The column of row numbers, under a name that no table uses.
ROW = "\x00row"
# A title or the details of an export may stand above the header.
HEADER_WITHIN = 50


@dataclass(frozen=True)
class Table:
    name: str
    unit: str
    columns: list[str]
    # Yields the given columns and ROW, and gives the sink any row that is too broken to have columns.
    pieces: Callable[[Sequence[str], Sink], Iterator[pl.DataFrame]]


def header_rank(cells: Sequence[str | None], mapping: Mapping[str, str]) -> tuple[int, bool]:
    """The first row with the highest rank is the header."""
    filled = [cell for cell in cells if cell and cell.strip()]
    return familiarity(filled, mapping), len(filled) > 1
