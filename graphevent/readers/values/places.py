"""Latitudes and longitudes in decimal degrees."""

import polars as pl

from graphevent.readers.values.cells import as_text, has_value, rewrite

_DEGREES = (
    r"^(?<before>[NSEW])?\s*(?<sign>[+-])?(?<degrees>[0-9]+(?:\.[0-9]+)?(?:E[+-]?[0-9]+)?)\s*(?:[°º]\s*"
    r"(?:(?<minutes>[0-9.]+)\s*['′]\s*(?:(?<seconds>[0-9.]+)\s*(?:\"|''|′′)\s*)?)?)?(?<after>[NSEW])?$"
)


def degrees(column: pl.Series, limit: float) -> tuple[pl.Series, pl.Series]:
    """The numbers, and which values were given but are not a coordinate."""
    if column.dtype.is_numeric():
        numbers = column.cast(pl.Float64).fill_nan(None)
        given = numbers.is_not_null()
    else:
        text = as_text(column)
        numbers = text.cast(pl.Float64, strict=False).fill_nan(None)
        given = numbers.is_not_null()
        spelled = ~given & text.is_not_null()
        numbers = rewrite(numbers, spelled, lambda _: _spelled(text.filter(spelled)))
        given = rewrite(given, spelled, lambda _: has_value(text.filter(spelled)))
    valid = (numbers.abs() <= limit).fill_null(False)
    return numbers.set(~valid, None), given & ~valid


def _spelled(text: pl.Series) -> pl.Series:
    """A decimal comma, a typographic minus, a compass letter, or minutes and seconds."""
    text = text.str.replace_all("º", "°").str.normalize("NFKC").str.strip_chars().str.to_uppercase()
    parts = (
        text.str.replace_many([",", "−", "–"], [".", "-", "-"]).str.extract_groups(_DEGREES).struct.unnest()
    )
    number = {
        name: pl.col(name).fill_null("0").cast(pl.Float64, strict=False) for name in ("minutes", "seconds")
    }
    size = (
        pl.col("degrees").cast(pl.Float64, strict=False) + number["minutes"] / 60 + number["seconds"] / 3600
    )
    negative = (pl.col("sign") == "-") | pl.coalesce("before", "after").is_in(["S", "W"])
    return parts.select(pl.when(negative).then(-size).otherwise(size)).to_series()
