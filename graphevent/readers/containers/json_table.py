"""JSON objects as the rows of a table. A key of a nested object is the column `outer.inner`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

import msgspec
import polars as pl

from graphevent.readers import limits
from graphevent.readers.columns import DOCUMENT_NAMES, match
from graphevent.readers.containers import json_values
from graphevent.readers.containers.json_values import Records
from graphevent.readers.containers.table import ROW, Table
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.cells import text_column

_OBJECT = msgspec.json.Decoder(dict[str, Any])
_KEYS = msgspec.json.Decoder(dict[str, msgspec.Raw])
_USUALLY_NESTED = {"user", "author", "owner", "account", "location", "geo", "entities"}
_PIECE_ROWS = 50_000


def open_table(source: Source, mapping: Mapping[str, str]) -> Table:
    records = Records(source)
    wrapped_at = json_values.array_under(source, rb"\w+")
    if wrapped_at is not None and _is_wrapper(source, records, mapping):
        records = Records(source, wrapped_at)
    return Table(source.name, records.unit, _columns(source, records, mapping), partial(_pieces, records))


def _is_wrapper(source: Source, records: Records, mapping: Mapping[str, str]) -> bool:
    """Whether the file is {"posts": [...]}, and not posts that hold lists of their own."""
    if records.unit == "line" and source.head.strip().count(b"\n"):
        return False
    outer = records.sample(2) if len(source.head) < 2**17 else [{}]
    keys = list(outer[0]) if len(outer) == 1 and isinstance(outer[0], dict) else None
    return keys is not None and not {"id", "description"} & match(keys, DOCUMENT_NAMES, mapping).keys()


def _columns(source: Source, records: Records, mapping: Mapping[str, str]) -> list[str]:
    """Every key in the file, since any may be absent from the first rows."""
    nested = _USUALLY_NESTED | {column.partition(".")[0] for column in mapping.values() if "." in column}
    keys: set[str] = set()
    for _, raw in records:
        try:
            record = json_values.decode(raw, _KEYS)
        except ValueError:
            continue
        keys.update(record)
        for outer in record.keys() & nested:
            if memoryview(record[outer])[0] == ord("{"):
                keys.update(f"{outer}.{inner}" for inner in json_values.decode(record[outer], _KEYS))
        if len(keys) > limits.COLUMNS:
            limits.check_columns(source.name, len(keys))
    return sorted(keys)


def _pieces(records: Records, wanted: Sequence[str], sink: Sink) -> Iterator[pl.DataFrame]:
    numbered = ((sink.row, record) for record in json_values.decoded(records, _OBJECT, sink))
    while True:
        numbers, rows = [], []
        for number, record in islice(numbered, min(_PIECE_ROWS, limits.PIECE_ROWS)):
            numbers.append(number)
            rows.append([*map(record.get, wanted)] if "." not in "".join(wanted) else _nested(record, wanted))
        if not rows:
            return
        columns = map(text_column, zip(*rows, strict=True))
        yield pl.DataFrame({ROW: numbers, **dict(zip(wanted, columns, strict=True))})


def _nested(record: dict[str, Any], wanted: Sequence[str]) -> list[Any]:
    values = []
    for column in wanted:
        outer, _, inner = column.partition(".")
        holder = record.get(outer)
        values.append(holder.get(inner) if inner and isinstance(holder, dict) else record.get(column))
    return values
