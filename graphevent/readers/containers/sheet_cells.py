"""A script that writes the cells of a workbook's visible sheets, pickled, to its standard output.

It imports nothing of ours, so that it starts quickly. Its arguments are a path and the pattern of a long id.
It first writes one byte, and waits for the end of its input, so that its memory can be measured at rest.
"""

import pickle
import sys
from collections.abc import Iterator
from pathlib import Path

import fastexcel
import polars as pl


def sheets(path: Path, long_id: str) -> Iterator[tuple[str, pl.DataFrame]]:
    book = fastexcel.read_excel(path.read_bytes())
    for name in book.sheet_names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if sheet.visible != "visible" or (cells := sheet.to_polars()).is_empty():
            continue
        del sheet
        if long := [column.name for column in cells if column.str.contains(long_id).any()]:
            # Read as booleans, numbers have a value and text has none.
            is_number = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean").to_polars()
            cells = cells.with_columns(
                _long_numbers_marked(cells[one], is_number[one], long_id) for one in long
            )
        yield name, cells


def _long_numbers_marked(column: pl.Series, is_number: pl.Series, long_id: str) -> pl.Series:
    """A number cell keeps 15 digits. Written with an exponent, a longer one cannot pass for an id."""
    lost = (is_number.is_not_null() & column.str.contains(long_id)).arg_true()
    return column.scatter(lost, [f"{float(number):.16e}" for number in column[lost]])


if __name__ == "__main__":
    sys.stdout.buffer.write(b".")
    sys.stdout.buffer.flush()
    sys.stdin.buffer.read()
    try:
        result: object = list(sheets(Path(sys.argv[1]), sys.argv[2]))
    except fastexcel.FastExcelError as error:
        result = str(error).splitlines()[0]
    pickle.dump(result, sys.stdout.buffer)
