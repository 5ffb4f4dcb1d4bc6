"""Rows that a query collects, as frames."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import polars as pl

from graphevent.graph.batches import BATCH_SIZE, Halving
from graphevent.graph.connection import Store
from graphevent.tables import TIME


def _column(name: str, values: Sequence[Any], dtype: Any) -> pl.Series:
    if dtype == TIME:
        return pl.Series(name, values, pl.Int64).cast(TIME)
    if isinstance(dtype, pl.List) and values:
        # From Python lists polars builds one series for each row, which costs ten times this.
        text = pl.Series(name, [msgspec.json.encode(values).decode()])
        return text.str.json_decode(pl.List(dtype)).item().alias(name)
    return pl.Series(name, values, dtype)


def frame_of(rows: Sequence[Sequence[Any]], schema: Mapping[str, Any]) -> pl.DataFrame:
    """Times come as epoch milliseconds."""
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    return pl.DataFrame(
        [_column(name, values, dtype) for (name, dtype), values in zip(schema.items(), columns, strict=True)]
    )


def read_one(store: Store, name: str, /, **parameters: Any) -> Any:
    """The value of a query that returns one row of one column."""
    (value,) = store.read(name, **parameters)[0].values()
    return value


def read_frame(
    store: Store, name: str, schema: Mapping[str, Any], key: str, items: Sequence[Any]
) -> pl.DataFrame:
    """Run a query that collects rows for the list `$key`, a batch of the items at a time."""
    found = [frame_of([], schema)]
    Halving(lambda batch: found.append(frame_of(read_one(store, name, **{key: batch}), schema)), BATCH_SIZE)(
        items
    )
    return pl.concat(found, rechunk=True)
