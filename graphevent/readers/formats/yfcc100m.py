"""YFCC100M: tab-separated with no header, in 23 columns, or in 25 with a line number and a hash."""

import binascii
import re
from collections import Counter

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
    widths = Counter(
        len(cells)
        for cells in lines
        if len(cells) in _LAYOUTS
        and cells[0].isdigit()
        and b"@N" in cells[_LAYOUTS[len(cells)].index("author")]
    )
    return max(widths, key=lambda width: widths[width], default=None)


def _knows_file(source: Source) -> bool:
    # A table of the same width that has a header is read by its column names.
    return _width(source) is not None and not re.match(rb"\s*[A-Za-z]", source.head)


def _read(source: Source, sink: Sink, options: ReadOptions) -> None:
    table = delimited.headless(source, _LAYOUTS[_width(source) or 23], "\t")
    sink.begin(table.name, table.unit)
    nowhere = pl.all_horizontal(pl.col("latitude", "longitude").cast(pl.Float64, strict=False) == -1)
    for rows in table.pieces(_FIELDS, sink):
        # Commas inside a tag are encoded, so the tags are split first.
        rows = rows.with_columns(
            tags=LIST_MARK + pl.col("tags").fill_null("").str.replace_all(",", LIST_MARK)
        )
        rows = rows.with_columns(
            *(_url_decoded(rows[field]) for field in _ENCODED),
            latitude=pl.when(nowhere).then(None).otherwise("latitude"),
        )
        sink.add(sink.documents, rows.rename({ROW: "row"}))


def _url_decoded(column: pl.Series) -> pl.Series:
    column = column.str.replace_all("+", " ", literal=True)
    return rewrite(column, column.str.contains("%", literal=True), _percent_decoded)


def _percent_decoded(column: pl.Series) -> pl.Series:
    """Quoted-printable is percent-encoding with another mark, and its C decoder takes a whole column."""
    joined = column.str.replace_all("\x00|%00", "").str.join("\x00").item().encode()
    escaped = (
        re.sub(rb"%(?![0-9A-Fa-f]{2})|%(?=00)", b"%25", joined).replace(b"=", b"=3D").replace(b"%", b"=")
    )
    return pl.Series(binascii.a2b_qp(escaped).decode("utf-8", "replace").split("\x00"))


FORMAT = Format("yfcc100m", "flickr", Markup.HTML, _read, knows_file=_knows_file)
