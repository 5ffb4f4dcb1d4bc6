"""JSON objects as the rows of a table. A key of a nested object is the column `outer.inner`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import polars as pl

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.columns import DOCUMENT_NAMES, listed, match
from graphevent.readers.containers import json_values
from graphevent.readers.containers.table import Table, in_pieces
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError, Source

# Deeper keys are columns only if --map names them. An object with more keys than this is a lookup table.
_LEVELS, _MOST_INNER_KEYS = 3, 150
_TIMES = {"uploaded_at", "taken_at"}


def open_table(source: Source, mapping: Mapping[str, str]) -> Table:
    records = json_values.Records(source, _list_of_posts(source, mapping))
    keys: dict[str, set[str]] = defaultdict(set)
    unseen = {*mapping.values()}
    # Every record is looked at, since any key may be absent from the first ones.
    for row in records.objects():
        _note_keys(row, "", keys)
        limits.check_columns(source.name, len(keys[""]))
        unseen = unseen and {path for path in unseen if _at(row, path) is None}
    if not keys[""]:
        raise NoPostsError(source.name, "holds no JSON objects with keys, or is cut off or not valid JSON.")
    columns = {outer + key for outer in keys for key in keys[outer]} | ({*mapping.values()} - unseen)
    return Table(source.name, records.unit, sorted(columns), partial(_pieces, records))


def _list_of_posts(source: Source, mapping: Mapping[str, str]) -> str | None:
    """Its path, if the file is like {"posts": [...]}, and not posts that hold lists of their own."""
    has_others = source.lines_before or (json_values.is_lines(source) and b"\n" in source.head.strip())
    if has_others or not json_values.lists(source):
        return None
    outer = match(list(json_values.beside(source)), DOCUMENT_NAMES, mapping).keys()
    if len(source.head) < 2**17 and ("description" in outer or ("id" in outer and outer & _TIMES)):
        return None
    found = json_values.lists(source, whole=True)
    paths = [path for path in found if {"id", *_TIMES} & match(found[path], DOCUMENT_NAMES, mapping).keys()]
    if len(paths) > 1:
        raise InputError(f"{source.name} holds more than one list of records ({listed(paths)}). Split it.")
    return next(iter(paths or found), None)


def _note_keys(row: dict[str, Any], outer: str, keys: dict[str, set[str]]) -> None:
    keys[outer].update(row)
    if dict in map(type, row.values()) and outer.count(".") + 1 < _LEVELS and len(keys) < limits.COLUMNS:
        for key, value in row.items():
            if type(value) is dict and len(keys[f"{outer}{key}."]) + len(value) <= 2 * _MOST_INNER_KEYS:
                _note_keys(value, f"{outer}{key}.", keys)


def _at(value: Any, path: str) -> Any:
    """The value at `a.b`, `a.0.b` or `a[0].b`. A list on the way that has no number gives a list."""
    if isinstance(value, dict) and (path in value or path.isidentifier()):
        return value.get(path)
    step, _, rest = path.replace("[]", "").replace("[", ".").replace("]", "").partition(".")
    if isinstance(value, list) and not step.isdecimal():
        return [found for item in value if (found := _at(item, path)) is not None] or None
    value = {str(number): item for number, item in enumerate(value)} if isinstance(value, list) else value
    value = value.get(step) if isinstance(value, dict) else None
    # Some rows may give the author as a bare name.
    is_bare = step in DOCUMENT_NAMES["author"] and isinstance(value, str | int)
    return _at(value, rest) if rest and not is_bare else value


def _pieces(records: json_values.Records, wanted: Sequence[str], sink: Sink) -> Iterator[pl.DataFrame]:
    is_flat, found = not any("." in column or "[" in column for column in wanted), records.objects(sink)
    rows = ([*map(row.get if is_flat else partial(_at, row), wanted)] for row in found)
    return in_pieces(rows, wanted, sink)
