"""YFCC100M: tab-separated with no header, in 23 columns, or in 25 with a line number and a hash."""

import re
from urllib.parse import unquote

import polars as pl

from graphevent.readers.containers import delimited
from graphevent.readers.containers.table import ROW
from graphevent.readers.formats.base import Format
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.cells import LIST_MARK, rewrite
from graphevent.readers.values.text import Markup

# Underscores are columns that we do not use.
_SHORT = [
    *("id", "author", "display_name", "taken_at", "uploaded_at", "_", "title", "description", "tags"),
    *("machine_tags", "longitude", "latitude", "_", "url", "picture", *"_" * 8),
]
_LAYOUTS = {23: _SHORT, 25: ["_", "id", "_", *_SHORT[1:]]}
_FIELDS = [field for field in _SHORT if field != "_"]
_ENCODED = ("display_name", "title", "description", "tags", "machine_tags")


def _width(source: Source) -> int | None:
    lines = (line.split(b"\t") for line in source.head.split(b"\n", 20)[:20])
    fitting = (cells for cells in lines if len(cells) in _LAYOUTS and cells[0].isdigit())
    return next((len(one) for one in fitting if b"@N" in one[_LAYOUTS[len(one)].index("author")]), None)


def _knows_file(source: Source) -> bool:
    # A table of the same width that has a header is read by its column names.
    return _width(source) is not None and not re.match(rb"\s*[A-Za-z]", source.head)


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    table = delimited.headless(source, _LAYOUTS[_width(source) or 23], "\t")
    sink.begin(table.name, table.unit)
    nowhere = pl.all_horizontal(pl.col("latitude", "longitude").cast(pl.Float64, strict=False) == -1)
    for rows in table.pieces(_FIELDS, sink):
        # Commas inside a tag are encoded, so the tags are split first.
        rows = rows.with_columns(tags=LIST_MARK + rows["tags"].fill_null("").str.replace_all(",", LIST_MARK))
        rows = rows.with_columns(_url_decoded(rows[field]) for field in _ENCODED)
        rows = rows.with_columns(latitude=pl.when(nowhere).then(None).otherwise("latitude"))
        sink.add(sink.documents, rows.rename({ROW: "row"}))


def _url_decoded(column: pl.Series) -> pl.Series:
    column = column.str.replace_all("+", " ", literal=True)
    return rewrite(column, column.str.contains("%"), lambda cells: pl.Series(list(map(unquote, cells))))


FORMAT = Format("yfcc100m", "flickr", Markup.HTML, _read, knows_file=_knows_file)
