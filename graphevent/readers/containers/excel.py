"""Excel and OpenDocument workbooks: each sheet is a table."""

import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import fastexcel
import polars as pl
import psutil

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.columns import distinct, header_rank
from graphevent.readers.containers.table import HEADER_WITHIN, ROW, Table
from graphevent.readers.inputs import ZIP_MAGIC, open_zip
from graphevent.readers.source import NoPostsError, Source
from graphevent.readers.values import ids
from graphevent.readers.values.cells import rewrite, shown

MAGIC = ZIP_MAGIC, b"\xd0\xcf\x11\xe0"
_TRIAL = """
import sys, fastexcel
try:
    book = fastexcel.read_excel(open(sys.argv[1], "rb").read())
    for name in book.sheet_names:
        book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").__arrow_c_array__()
except fastexcel.FastExcelError:
    pass
"""


def open_tables(source: Source, mapping: Mapping[str, str]) -> Iterator[Table]:
    with source.on_disk() as path:
        _check_memory(source, path)
        content = path.read_bytes()
    try:
        book = fastexcel.read_excel(content)
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            cells = sheet.to_polars()
            if cells.is_empty() or sheet.visible != "visible":
                continue
            if cells.select(pl.any_horizontal(pl.all().str.contains(ids.LONG).any())).item():
                # Read as booleans, numbers have a value and text has none.
                is_number = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean").to_polars()
                cells = pl.DataFrame(map(_long_numbers_marked, cells, is_number))
            yield _table(f"{source.name}, sheet {shown(name)}", cells, mapping)
    except fastexcel.FastExcelError as error:
        cause = str(error).splitlines()[0]
        reason = f"is not a workbook that can be read ({cause}). Save it as .xlsx."
        raise NoPostsError(source.name, reason) from None


def _check_memory(source: Source, path: Path) -> None:
    """One far cell makes a huge rectangle in every kind of workbook, so a watched process tries it first."""
    size = path.stat().st_size
    if source.starts_with(ZIP_MAGIC):
        with open_zip(source, path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
            if not any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist()):
                raise NoPostsError(source.name, "is an archive inside another, or a document. Unpack it.")
    with psutil.Popen([sys.executable, "-Pc", _TRIAL, path], stderr=subprocess.DEVNULL) as trial:
        with suppress(psutil.NoSuchProcess):
            while trial.poll() is None:
                # On Windows a virtual environment's Python starts the real one.
                family = [*trial.children(), trial] if sys.platform == "win32" else [trial]
                if family[0].memory_info().rss > limits.SHEET_ALLOWANCE + limits.SHEET_GROWTH * size:
                    family[0].kill()
                time.sleep(0.005)
        if trial.wait():
            raise InputError(
                f"{source.name} has a sheet that takes far more memory than its content needs. "
                "Delete any stray cells far below or beside the table, or save it as CSV."
            )


def _long_numbers_marked(column: pl.Series, is_number: pl.Series) -> pl.Series:
    """A number cell keeps 15 digits. Written with an exponent, a longer one cannot pass for an id."""
    lost = is_number.is_not_null() & column.str.contains(ids.LONG)
    return rewrite(column, lost, lambda long: pl.Series([f"{float(number):.16e}" for number in long]))


def _table(name: str, cells: pl.DataFrame, mapping: Mapping[str, str]) -> Table:
    limits.check_columns(name, cells.width)
    top = cells.head(HEADER_WITHIN).rows()
    header = max(range(len(top)), key=lambda number: header_rank(top[number], mapping))
    cells.columns = distinct(top[header])
    rows = cells.with_row_index(ROW, offset=1).slice(header + 1)
    rows = rows.filter(pl.any_horizontal(pl.exclude(ROW).str.contains(r"\S")))
    # A date cell is given as its midnight.
    dated = pl.col(pl.String).str.ends_with(" 00:00:00").all()
    rows = rows.with_columns(pl.when(dated).then(pl.col(pl.String).str.head(-9)).otherwise(pl.col(pl.String)))
    pieces = list(rows.iter_slices(limits.PIECE_ROWS))
    return Table(name, "row", cells.columns, lambda wanted, _: (piece[[ROW, *wanted]] for piece in pieces))
