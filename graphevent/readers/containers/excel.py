"""Excel and OpenDocument workbooks: each sheet is a table."""

import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import fastexcel
import polars as pl

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.columns import distinct
from graphevent.readers.containers.table import HEADER_WITHIN, ROW, Table, header_rank, without_empty_rows
from graphevent.readers.inputs import ZIP_MAGIC, open_zip
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError, Source
from graphevent.readers.values import ids
from graphevent.readers.values.cells import rewrite, shown

_OLD_MAGIC = b"\xd0\xcf\x11\xe0"


def recognises(source: Source) -> bool:
    return source.starts_with(ZIP_MAGIC, _OLD_MAGIC)


def open_tables(source: Source, mapping: Mapping[str, str]) -> Iterator[Table]:
    with source.on_disk() as path:
        if source.starts_with(ZIP_MAGIC):
            with open_zip(source, path) as archive, source.damage_explained():
                _check_workbook(source, archive)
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
        raise NoPostsError(
            source.name, f"is not a workbook that can be read ({cause}). Save it as .xlsx."
        ) from None


def _check_workbook(source: Source, archive: zipfile.ZipFile) -> None:
    """A sheet is held as a full rectangle, so one stray cell in the far corner would take all memory."""
    names = archive.namelist()
    if not any(name.startswith("xl/") or name == "content.xml" for name in names):
        raise NoPostsError(
            source.name, "is an archive inside another, or a document. Unpack it if it holds posts."
        )
    for name in (name for name in names if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)):
        height, width, tail = 0, 26, b""
        with archive.open(name) as sheet:
            while chunk := sheet.read(2**22):
                text, tail = tail + chunk, chunk[-32:]
                height = max([height, *map(int, re.findall(rb' r="([0-9]{1,9})"', text))])
                for letters in set(re.findall(rb' r="([A-Z]{2,7})[0-9]', text)):
                    width = max(width, sum((letter - 64) * 26**n for n, letter in enumerate(letters[::-1])))
        if height * width > limits.SHEET_CELLS:
            raise InputError(
                f"{source.name} has a sheet that spans over the limit of {limits.SHEET_CELLS:,} cells. "
                "Delete any stray cells, or save it as CSV."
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
    rows = without_empty_rows(cells.with_row_index(ROW, offset=1).slice(header + 1))
    return Table(name, "row", cells.columns, partial(_pieces, rows))


def _pieces(rows: pl.DataFrame, wanted: Sequence[str], sink: Sink) -> Iterator[pl.DataFrame]:
    yield from rows[[ROW, *wanted]].iter_slices(limits.PIECE_ROWS)
