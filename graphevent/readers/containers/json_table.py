"""JSON objects as the rows of a table. A key of a nested object is the column `outer.inner`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

import polars as pl

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.columns import DOCUMENT_NAMES, listed, match
from graphevent.readers.containers import json_values
from graphevent.readers.containers.json_values import Records
from graphevent.readers.containers.table import ROW, Table
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError, Source
from graphevent.readers.values.cells import text_column

# Deeper keys are columns only if --map names them. An object with more keys than this is a lookup table.
_LEVELS, _MOST_INNER_KEYS = 3, 150


def open_table(source: Source, mapping: Mapping[str, str]) -> Table:
    records = Records(source, _list_of_posts(source, mapping))
    # Every record is looked at, since any key may be absent from the first ones.
    columns: set[str] = set()
    for _, raws in records.batches():
        rows = []
        for raw in raws:
            with suppress(ValueError):
                rows.append(json_values.decode(raw))
        columns.update(_paths(rows, _LEVELS if len(columns) < limits.COLUMNS else 1))
        columns.update(path for path in {*mapping.values()} - columns if any(_at(row, path) for row in rows))
        limits.check_columns(source.name, sum("." not in column for column in columns))
    if not columns:
        raise NoPostsError(source.name, "holds no JSON objects with keys, or is cut off or not valid JSON.")
    return Table(source.name, records.unit, sorted(columns), partial(_pieces, records))


def _list_of_posts(source: Source, mapping: Mapping[str, str]) -> str | None:
    """Its path, if the file is like {"posts": [...]}, and not posts that hold lists of their own."""
    outer = match(list(json_values.beside(source)), DOCUMENT_NAMES, mapping).keys()
    is_post = "description" in outer or ("id" in outer and outer & {"uploaded_at", "taken_at"})
    if (
        not json_values.lists(source)
        or json_values.has_several(source)
        or (is_post and len(source.head) < 2**17)
    ):
        return None
    found = json_values.lists(source, whole=True)
    paths = [
        path
        for path in found
        if {"id", "uploaded_at", "taken_at"} & match(found[path], DOCUMENT_NAMES, mapping).keys()
    ]
    if len(paths) > 1:
        raise InputError(
            f"{source.name} holds more than one list of records: {listed(paths)}. Save each in its own file."
        )
    return next(iter(paths or found))


def _paths(rows: list[dict[str, Any]], levels: int) -> Iterator[str]:
    keys = set().union(*rows)
    yield from keys
    for key in keys if levels > 1 and len(keys) <= limits.COLUMNS else ():
        inner = [value for row in rows if type(value := row.get(key)) is dict]
        if inner and len(set().union(*inner)) <= _MOST_INNER_KEYS:
            yield from (f"{key}.{path}" for path in _paths(inner, levels - 1))


def _at(value: Any, path: str) -> Any:
    """The value at `a.b`, `a.0.b` or `a[0].b`. A list on the way that has no number gives a list."""
    if isinstance(value, dict) and path in value:
        return value[path]
    step, _, rest = path.replace("[]", "").replace("[", ".").replace("]", "").partition(".")
    if isinstance(value, list) and not step.isdecimal():
        return [found for item in value if (found := _at(item, path)) is not None] or None
    if isinstance(value, list):
        value = value[int(step)] if int(step) < len(value) else None
    else:
        value = value.get(step) if isinstance(value, dict) else None
    return _at(value, rest) if rest and value else None if rest else value


def _pieces(records: Records, wanted: Sequence[str], sink: Sink) -> Iterator[pl.DataFrame]:
    numbers: list[int] = []
    values: dict[str, list[Any]] = {column: [] for column in wanted}
    size = 0
    for batch in chain(records.batches(), [None]):
        if batch:
            rows = []
            for row in json_values.decoded(zip(*batch, strict=True), json_values.OBJECT, sink):
                rows.append(row)
                numbers.append(sink.row)
            for column in wanted:
                values[column] += _column(rows, column)
            size += sum(map(len, batch[1]))
        if numbers and (size >= limits.CHUNK_BYTES or not batch):
            yield pl.DataFrame({ROW: numbers, **{name: text_column(one) for name, one in values.items()}})
            numbers, values, size = [], {column: [] for column in wanted}, 0


def _column(rows: list[dict[str, Any]], path: str) -> list[Any]:
    outer = path.partition(".")[0]
    if outer == path and "[" not in path:
        return [row.get(path) for row in rows]
    # Some rows may give the author as a bare name.
    may_be_bare = outer in DOCUMENT_NAMES["author"]
    return [
        row[outer] if may_be_bare and type(row.get(outer)) in (str, int) else _at(row, path) for row in rows
    ]
