"""Tables as the sheets of an Excel workbook. Text is stored as text, so no id is rounded and nothing runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl
import polars.selectors as cs
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from graphevent.explore.table_files import ISO_TIME, joined_lists, pieces_of

# Below the header.
SHEET_ROWS = 1_048_575
# Excel's limit is 32,767 UTF-16 units, of which a character takes one or two.
_CELL_UNITS = 32_767
_PART = _CELL_UNITS // 2
_WIDE = {"event_name", "name", "title", "description", "text", "tags", "keywords", "headline"}
# Days from Excel's day 0 to 1970, and its first day that is a true date.
_EPOCH, _FIRST_DAY = 25_569, 61


def write_workbook(tables: Mapping[str, pl.LazyFrame], path: Path) -> None:
    """Rows that a sheet cannot hold go on in `NAME 2`, and text that a cell cannot hold in `COLUMN (2)`."""
    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    for name, table in tables.items():
        table = _with_long_texts_cut(joined_lists(table))
        for number, first in enumerate(range(0, table.select(pl.len()).collect().item() or 1, SHEET_ROWS)):
            title = f"{name} {number + 1}" if number else name
            _write_sheet(book, title, table.slice(first, SHEET_ROWS))
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None


def _with_long_texts_cut(table: pl.LazyFrame) -> pl.LazyFrame:
    def is_long(text: pl.Expr) -> pl.Expr:
        return text.str.len_chars() + text.str.count_matches(r"[\u{10000}-\u{10FFFF}]") > _CELL_UNITS

    names = cs.expand_selector(table, cs.string())
    longest = table.select(pl.col(name).filter(is_long(pl.col(name))).str.len_chars().max() for name in names)
    for column in longest.collect():
        text = pl.col(column.name)
        if length := column.item():
            table = table.with_columns(
                pl.when(is_long(text)).then(text.str.head(_PART)).otherwise(text),
                *(
                    pl.when(is_long(text))
                    .then(text.str.slice(first, _PART))
                    .alias(f"{column.name} ({number})")
                    for number, first in enumerate(range(_PART, length, _PART), 2)
                ),
            )
    return table


def _write_sheet(book: Workbook, title: str, table: pl.LazyFrame) -> None:
    sheet, schema = book.add_worksheet(title), table.collect_schema()
    # In a column of this format, what a person types stays text too.
    as_text, as_time = (book.add_format({"num_format": code}) for code in ("@", "yyyy-mm-dd hh:mm:ss"))

    def write_text(row: int, column: int, text: str) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take this for its own markup.
            sheet.write_rich_string(row, column, "<", "r", text[2:])
        elif text:
            sheet.write_string(row, column, text)

    def write_time(row: int, column: int, milliseconds: int) -> None:
        if (day := _EPOCH + milliseconds / 86_400_000) >= _FIRST_DAY:
            sheet.write_number(row, column, day)
        else:
            sheet.write_string(
                row, column, pl.Series([milliseconds]).cast(pl.Datetime("ms")).dt.strftime(ISO_TIME)[0]
            )

    kinds: dict[Any, tuple[Any, ...]] = {
        pl.String: (write_text, as_text, 21),
        pl.Datetime: (write_time, as_time, 19),
        pl.Boolean: (sheet.write_boolean, None, 10),
    }
    writers = []
    for column, (name, dtype) in enumerate(schema.items()):
        write, style, width = kinds.get(dtype.base_type(), (sheet.write_number, None, 12))
        sheet.set_column(column, column, 45 if name in _WIDE else width, style)
        writers.append(write)
    sheet.write_row(0, 0, schema.names(), book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    row = 0
    for piece in pieces_of(table.with_columns(cs.datetime().dt.epoch("ms"))):
        for values in piece.iter_rows():
            row += 1
            for column, value in enumerate(values):
                if value is not None:
                    writers[column](row, column, value)
    sheet.autofilter(0, 0, row, len(schema) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
