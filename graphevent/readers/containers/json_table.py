"""JSON objects as the rows of a table. A key of a nested object is the column `outer.inner`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import Any

import msgspec
import polars as pl

from graphevent.readers import limits
from graphevent.readers.columns import DOCUMENT_NAMES, match
from graphevent.readers.containers import json_values
from graphevent.readers.containers.json_values import Records
from graphevent.readers.containers.table import ROW, Table
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError, Source
from graphevent.readers.values.cells import text_column

_OBJECT = msgspec.json.Decoder(dict[str, Any])
_KEYS = msgspec.json.Decoder(dict[str, msgspec.Raw])
_MANY_KEYS = msgspec.json.Decoder(list[dict[str, msgspec.Raw]])
_USUALLY_NESTED = {"user", "author", "owner", "account", "location", "geo", "entities"}
_KEYS_BYTES = 2**16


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


def _all_at_once(raws: Sequence[bytes | msgspec.Raw], decoder: Any) -> list[Any] | None:
    """None if any is at fault, and they must be taken one by one."""
    try:
        values = decoder.decode(b"[%b]" % b",".join(raws))
    except ValueError:
        return None
    return values if len(values) == len(raws) else None


def _objects(raws: Sequence[bytes | msgspec.Raw]) -> list[dict[str, msgspec.Raw]]:
    if (objects := _all_at_once(raws, _MANY_KEYS)) is not None:
        return objects
    objects = []
    for raw in raws:
        with suppress(ValueError):
            objects.append(json_values.decode(raw, _KEYS))
    return objects


def _columns(source: Source, records: Records, mapping: Mapping[str, str]) -> list[str]:
    """Every key in the file, since any may be absent from the first rows."""
    nested = _USUALLY_NESTED | {column.partition(".")[0] for column in mapping.values() if "." in column}
    keys: set[str] = set()
    known = _with_only(keys, nested)
    for _, raws in records.batches(min(limits.CHUNK_BYTES, _KEYS_BYTES)):
        if _all_at_once(raws, known) is not None:
            continue
        objects, before = _objects(raws), len(keys)
        keys.update(*objects)
        for outer in keys & nested:
            inner = [one[outer] for one in objects if outer in one and memoryview(one[outer])[0] == ord("{")]
            keys.update(f"{outer}.{key}" for key in set().union(*_objects(inner)))
        limits.check_columns(source.name, len(keys))
        if len(keys) > before:
            known = _with_only(keys, nested)
    if not keys:
        raise NoPostsError(source.name, f"holds no JSON objects with keys{_first_fault(records)}.")
    return sorted(keys)


def _nameable(keys: Iterable[str]) -> dict[str, str]:
    """Attribute -> key. msgspec cannot name a key that needs escaping."""
    return {f"key{number}": key for number, key in enumerate(keys) if not re.search(r'["\\\x00-\x1f]', key)}


def _with_only(keys: set[str], nested: set[str]) -> Any:
    """A decoder that fails on any row that may bring a new column, and is quick on the others."""
    names = _nameable(keys)
    fields: Any = [
        (name, str | int | None if key in nested else msgspec.Raw, None) for name, key in names.items()
    ]
    shape: Any = msgspec.defstruct("Known", fields, rename=names, gc=False, forbid_unknown_fields=True)
    return msgspec.json.Decoder(list[shape])


def _first_fault(records: Records) -> str:
    for number, raw in islice(records, 1):
        try:
            json_values.decode(raw, _KEYS)
        except ValueError as error:
            return f". See {records.unit} {number}: {json_values.why_undecodable(error)}"
    return ""


def _pieces(records: Records, wanted: Sequence[str], sink: Sink) -> Iterator[pl.DataFrame]:
    keys = list(dict.fromkeys([*wanted, *(column.partition(".")[0] for column in wanted)]))
    names = _nameable(keys)
    # Decoding to a type of just these keys skips the others.
    shape: Any = msgspec.defstruct("Row", [(name, Any, None) for name in names], rename=names, gc=False)
    many = msgspec.json.Decoder(list[shape])
    for numbers, raws in records.batches(limits.CHUNK_BYTES):
        if len(names) == len(keys) and (rows := _all_at_once(raws, many)) is not None:
            values = {key: list(map(attrgetter(name), rows)) for name, key in names.items()}
        else:
            found = [
                (sink.row, row) for row in json_values.decoded(zip(numbers, raws, strict=True), _OBJECT, sink)
            ]
            numbers, values = (
                [number for number, _ in found],
                {key: [row.get(key) for _, row in found] for key in keys},
            )
        columns = {column: text_column(_values_of(column, values)) for column in wanted}
        yield pl.DataFrame({ROW: pl.Series(numbers, dtype=pl.Int64), **columns})


def _values_of(column: str, values: Mapping[str, list[Any]]) -> list[Any]:
    outer, _, inner = column.partition(".")
    if not inner:
        return values[column]
    pairs = zip(values[outer], values[column], strict=True)
    if outer in DOCUMENT_NAMES["author"]:
        # Some rows may give the author as a bare name.
        pairs = zip(values[outer], [flat or holder for holder, flat in pairs], strict=True)
    return [holder.get(inner) if isinstance(holder, dict) else flat for holder, flat in pairs]
