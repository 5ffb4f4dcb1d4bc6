"""An export that comes back from a spreadsheet, and which of its cells a person has edited.

Each exported row has a mark: a hash of its id, and its event's id and name in Base64. Neither a spreadsheet's
guesses at types nor a search and replace alters that, so the row itself says what it was.
"""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, product

import polars as pl

from graphevent.errors import InputError
from graphevent.formulas import restored
from graphevent.readers.columns import present, simplified
from graphevent.readers.containers import tables
from graphevent.readers.containers.table import ROW, Table
from graphevent.readers.inputs import Inputs
from graphevent.readers.ledger import Ledger
from graphevent.readers.report import SourceReport
from graphevent.readers.sink import Sink
from graphevent.readers.source import check_encoding
from graphevent.readers.values import ids
from graphevent.readers.values.cells import as_text
from graphevent.scratch import scratch_folder

MARK = "as_exported"
EDITED = pl.col("moved") | pl.col("renamed")
_MARK = r"^k([0-9a-f]{12})\.([A-Za-z0-9+/=]+)$"
_CODE_PAGES = ("utf-8", *(f"cp{page}" for page in range(1250, 1257)), "cp932", "gbk", "mac_roman")
# Text that a spreadsheet may take for a number or a date, and the ways in which it then writes one.
_LIKE_A_VALUE = re.compile(r"(?i)(?=.*\d)[\W\d]*(?:[^\W\d]{1,9}[\W\d]*)?|true|false")
_A_VALUE = re.compile(
    r"(?i)[\W\d]*\d(?:E[+-]\d+| [AP]M)?\W?|\d\d?(?:-|\. )[^\W\d]{3,4}\.?(?:[- ]\d+)?|[^\W\d]{3}-\d\d"
    r"|true|false|wahr|falsch|vrai|faux"
)
_AN_ERROR = re.compile(r"#[¿¡]?[A-Z/0]+[?!]|Err:\d+")
_WITH_STROKES = str.maketrans("łŁđĐı", "lLdDi")


def id_keys(exported: pl.Series) -> pl.Series:
    return ids.from_content(exported.to_frame()).str.head(12)


def marks(event: str, name: str) -> pl.Expr:
    """The column MARK, from `id` and the columns with these names."""
    was = pl.concat_str(pl.col(event).fill_null(""), pl.col(name).fill_null(""), separator=" ")
    key = pl.col("id").map_batches(id_keys, pl.String, is_elementwise=True)
    return pl.format("k{}.{}", key, was.str.encode("base64")).alias(MARK)


def editable_columns(table: Table) -> dict[str, str]:
    """The column for each of `id`, `event`, `name` and `mark` that there is. Empty if none can be edited."""
    usual = {"id": "id", "event": "eventid", "name": "eventname", "mark": simplified(MARK)}
    found = {field: column for field, name in usual.items() for column in present(table.columns, [name])}
    # Comments and developments have an event_id too, but follow their documents.
    if present(table.columns, ["documentid", "firstdocument"]) or not found.keys() & {"id", "mark"}:
        return {}
    if found.keys() & {"event", "name"}:
        return found
    # A table of events has only names to edit.
    return next(
        (found | {"own_name": name} for name in present(table.columns, ["name"]) if "mark" in found), {}
    )


def cells_of(piece: pl.DataFrame, columns: dict[str, str]) -> pl.DataFrame:
    """`id`, `event`, `name` and `mark`; and what the mark holds: `key`, `was_event` and `was_name`.

    An empty `event` or `name` is "", and null stands for a column that the table lacks.
    """
    given = {field: as_text(piece[column]).str.strip_chars() for field, column in columns.items()}
    cells = pl.DataFrame(given).rename({"own_name": "name"}, strict=False)
    cells = cells.with_columns(pl.exclude("id", "mark").fill_null("")).with_columns(
        pl.lit(None, pl.String).alias(name) for name in ("id", "event", "name", "mark") if name not in cells
    )
    content = pl.col("mark").str.extract(_MARK, 2).str.decode("base64", strict=False)
    was = content.cast(pl.String, strict=False).str.splitn(" ", 2)
    return cells.select(
        "id",
        pl.col("event").str.to_lowercase(),
        "name",
        pl.col("mark").replace("", None),
        key=pl.col("mark").str.extract(_MARK),
        was_event=was.struct[0],
        was_name=was.struct[1],
        is_event=pl.lit("own_name" in columns),
    )


def with_edits(cells: pl.DataFrame) -> pl.DataFrame:
    """Adds whether a row is `moved`, `renamed`, or has a name that a spreadsheet has `garbled`."""
    differs = (pl.col("name") != pl.col("was_name")).fill_null(False)
    pairs = cells.filter(differs).select("name", "was_name", plain=restored(pl.col("name"))).unique()
    verdicts = [(was in (name, plain), is_garbled(plain, was)) for name, was, plain in pairs.iter_rows()]
    pairs = pairs.drop("plain").with_columns(
        renamed=pl.Series([not any(verdict) for verdict in verdicts], dtype=pl.Boolean),
        garbled=pl.Series([garbled and not same for same, garbled in verdicts], dtype=pl.Boolean),
    )
    return cells.join(pairs, on=["name", "was_name"], how="left", maintain_order="left").with_columns(
        pl.col("renamed", "garbled").fill_null(False),
        moved=(pl.col("event") != pl.col("was_event")).fill_null(False),
    )


def is_garbled(cell: str, was: str) -> bool:
    """Whether opening and saving a file can turn the text `was` into `cell`."""
    if _AN_ERROR.fullmatch(cell) or (_LIKE_A_VALUE.fullmatch(was) and _A_VALUE.fullmatch(cell)):
        return True
    wanted = _loosely(cell)
    if was.isascii() or not wanted:
        return wanted == _loosely(was)
    # Windows writes a letter that its code page lacks as the nearest one that it has.
    nearest = "".join(
        letter if letter.encode("cp1252", "ignore") else unicodedata.normalize("NFKD", letter)[0]
        for letter in was.translate(_WITH_STROKES)
    )
    return any(
        _loosely(text.encode(written, "replace").decode(read, "replace")) == wanted
        for text, written, read in product((was, nearest), _CODE_PAGES, _CODE_PAGES)
    )


def _loosely(text: str) -> str:
    return re.sub(r"[?\ufffd\x80-\x9f]+", "?", " ".join(unicodedata.normalize("NFC", text).split()))


def export_pieces(table: Table, wanted: Sequence[str], sink: Sink) -> Iterator[pl.DataFrame]:
    """For `load`: an export's rows as they were before they were made fit for a spreadsheet."""
    editable = editable_columns(table)
    parts = {
        name: [column for column in table.columns if re.fullmatch(rf"{re.escape(name)}(?: \(\d+\))?", column)]
        for name in wanted
    }
    for piece in table.read([*chain(*parts.values(), editable.values())], sink):
        if "mark" in editable and with_edits(cells_of(piece, editable)).select(EDITED.any()).item():
            sink.note("Its event_id or event_name cells were edited. `graphevent correct FILE` applies that.")
        rows = piece.select(ROW, *parts).with_columns(
            pl.concat_str(piece[columns].get_columns(), ignore_nulls=True).replace("", None).alias(name)
            for name, columns in parts.items()
            if len(columns) > 1
        )
        yield rows.with_columns(restored(pl.col(pl.String))) if table.unit == "line" else rows


def read_edited(path: str | os.PathLike[str], encoding: str | None = None) -> pl.DataFrame:
    """`cells_of` every table of documents or of events in a file, with each row's `place`."""
    check_encoding(encoding)
    found = []
    with scratch_folder() as folder, ExitStack() as stack:
        sink = Sink(SourceReport("", ""), Ledger(folder / "rejects.csv", stack), folder)
        for source in Inputs(stack, folder).files(path):
            source.encoding = encoding
            for table in tables.open_tables(source, tables.kind_of(source), {}):
                columns = editable_columns(table)
                for piece in table.read(list(columns.values()), sink) if columns else ():
                    place = f"{table.name}, {table.unit} " + piece[ROW].cast(pl.String)
                    found.append(cells_of(piece, columns).with_columns(place=place))
        if first := sink.ledger.first_reject(sink.report):
            raise InputError(f"{path} has rows that cannot be read, so nothing was changed. {first}")
    if not found:
        raise InputError(
            f"{path} has no rows with the columns id and event_id or event_name. "
            "Edit a file that `graphevent export review.xlsx` wrote."
        )
    return pl.concat(found)
