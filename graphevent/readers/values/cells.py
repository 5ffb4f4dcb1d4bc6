"""Values of any type -> the text that a CSV file would hold, so that one set of rules reads them all."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import polars as pl

# Starts each item of a list that has been joined into one string.
LIST_MARK = "\x1f"
# Spellings of "no value" in a column of numbers, times or references. Names and text are never tested.
NO_VALUE = ["", "-", "?", "na", "n/a", "#n/a", "<na>", "nan", "nat", "nil", "none", "null", "unknown", "\\n"]

_SURROGATE = re.compile("[\ud800-\udfff]")
_EXACT_FLOATS = 2**53
# Where exports keep the text of a tag, a link, a mention or a MongoDB value that is an object.
_TEXT_KEYS = ("_content", "expanded_url", "screen_name", "username", "text", "tag", "name", "$date", "$oid")


def without_surrogates(text: str) -> str:
    if text.isascii() or not _SURROGATE.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def text_column(values: Sequence[Any]) -> pl.Series:
    with suppress(TypeError, ValueError):
        if set(map(type, values)) <= {str, type(None)}:
            return pl.Series(values, dtype=pl.String)
    return pl.Series([*map(_text, values)], dtype=pl.String)


def _text(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value and without_surrogates(value)
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        if value.is_integer():
            return str(int(value)) if abs(value) < _EXACT_FLOATS else f"{value:.16e}"
        return None if value != value else str(value)
    if isinstance(value, list | tuple | set):
        return LIST_MARK + LIST_MARK.join([_text(item) or "" for item in value])
    if isinstance(value, dict):
        if value.get("type") == "Point" or "lat" in value or "latitude" in value:
            return str(value)
        return next((_text(value[key]) for key in _TEXT_KEYS if key in value), None)
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace")
    return _text(value.tolist()) if hasattr(value, "tolist") else without_surrogates(str(value))


def as_text(column: pl.Series) -> pl.Series:
    dtype = column.dtype
    if dtype.is_float():
        # A whole number loses its ".0". One too large to be exact keeps its exponent, and so is no id.
        exact = 2**24 if dtype == pl.Float32 else _EXACT_FLOATS
        plain = column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        is_large = column.fill_nan(None).abs() >= exact
        return rewrite(plain, is_large, lambda large: text_column([f"{float(n):.16e}" for n in large]))
    if dtype == pl.List(pl.String):
        return (LIST_MARK + column.list.join(LIST_MARK)).alias(column.name)
    if dtype.is_nested() or dtype in (pl.Object, pl.Binary, pl.Duration):
        return text_column(column.to_list()).alias(column.name)
    return column.cast(pl.String)


def rewrite(column: pl.Series, where: pl.Series, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Change only some values. Most are clean, and should not pay for the few that are not."""
    rows = where.arg_true()
    return column.clone().scatter(rows, change(column.gather(rows))) if len(rows) else column


def has_value(column: pl.Series) -> pl.Series:
    return (~column.str.strip_chars().str.to_lowercase().is_in(NO_VALUE)).fill_null(False)


def filled(column: pl.Series) -> pl.Series:
    """Null for any spelling of no value, and for the 0 or -1 that stands for no id."""
    return column.set(~has_value(column) | column.is_in(["0", "-1"]), None) if column.count() else column


def text(rows: pl.DataFrame, field: str) -> pl.Series:
    """A column as text, which is all null if there is no such column."""
    return as_text(rows[field]) if field in rows else pl.Series(field, dtype=pl.String).clear(rows.height)


def shown(value: object) -> str:
    """A user's value, short and safe enough for a message."""
    text = str(value).replace(LIST_MARK, " ")
    return repr(text if len(text) <= 60 else text[:57] + "...")
