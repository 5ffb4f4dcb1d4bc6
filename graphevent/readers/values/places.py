"""Latitudes and longitudes in decimal degrees."""

import polars as pl

from graphevent.readers.values.cells import as_text, has_value, rewrite, text

_DEGREES = (
    r"^(?<before>[NSEW])?\s*(?<sign>[+-])?(?<degrees>[0-9]+(?:\.[0-9]+)?(?:E[+-]?[0-9]+)?)\s*(?:[°º]\s*"
    r"(?:(?<minutes>[0-9.]+)\s*['′]\s*(?:(?<seconds>[0-9.]+)\s*(?:\"|''|′′)\s*)?)?)?(?<after>[NSEW])?$"
)
# The fields that hold both coordinates, best first. A `point` shows its order by its form.
PAIRS = ("lon_lat", "lat_lon", "point", "box")
_NUMBER = r"[+-]?[0-9]+(?:\.[0-9]+)?(?:[eE]-[0-9]+)?"
_HALF = r"""[NSEW]? ?[+−-]?[0-9][0-9.]*(?:[°º][0-9.′'″" ]*)? ?[NSEW]?"""
_BOTH = rf"\s*(?<a>{_HALF})\s*[,;|/ \x1f]\s*(?<b>{_HALF})\s*"
_PAIR = rf"(?:^\s*(?:loc:|geo:)?|[\[(\x1f]){_BOTH}(?:$|[\])\x1f]|,[ 0-9.]+\])"
# In degrees. A tagged place that is wider says too little about where a post was made.
_WIDEST = 1.0


def settled(rows: pl.DataFrame) -> pl.DataFrame:
    """Separate coordinates come first, then a point, then the middle of a small box."""
    for field in (field for field in PAIRS if field in rows.columns):
        pair = dict(zip(("latitude", "longitude"), _pair(text(rows, field), field), strict=True))
        keep = has_value(text(rows, "latitude")) | pair["latitude"].is_null()
        rows = rows.with_columns(**{name: text(rows, name).zip_with(keep, one) for name, one in pair.items()})
    return rows


def _pair(column: pl.Series, field: str) -> list[pl.Series]:
    """The latitudes and longitudes, still as text, in a column of one of PAIRS."""
    if field == "box":
        corners = column.str.extract_all(_NUMBER).cast(pl.List(pl.Float64), strict=False)
        axes = [(one.list.min(), one.list.max()) for one in (corners.list.gather_every(2, n) for n in (1, 0))]
        is_wide = pl.select(pl.any_horizontal(high - low > _WIDEST for low, high in axes)).to_series()
        return [as_text(((low + high) / 2).round(9).set(is_wide.fill_null(True), None)) for low, high in axes]
    column = column.str.replace(r"^\s*(-?[0-9]+),([0-9]+)[; ]+(-?[0-9]+),([0-9]+)\s*$", "$1.$2;$3.$4")
    first, second = column.str.extract_groups(_PAIR).struct.unnest()
    # GeoJSON and WKT put the longitude first, and people the latitude.
    is_swapped = (column.str.contains(r"(?i)point|[\[\x1f]") & (field == "point")) | (field == "lon_lat")
    is_swapped = (is_swapped & ~first.str.contains("[NS]") | first.str.contains("[EW]")).fill_null(False)
    by_order = {"lat(?:itude)?": (second, first), "l(?:ng|on|ong|ongitude)": (first, second)}
    by_key = {key: column.str.extract(rf"""(?i)\b{key}\W*?[:=][ "']*({_NUMBER})""") for key in by_order}
    return [by_key[key].fill_null(one.zip_with(is_swapped, other)) for key, (one, other) in by_order.items()]


def degrees(column: pl.Series, limit: float) -> tuple[pl.Series, pl.Series]:
    """The numbers, and which values were given but are not a coordinate."""
    given = as_text(column)
    numbers = (column if column.dtype.is_numeric() else given).cast(pl.Float64, strict=False).fill_nan(None)
    is_spelled = numbers.is_null() & given.is_not_null()
    numbers = rewrite(numbers, is_spelled, lambda _: _spelled(given.filter(is_spelled)))
    valid = (numbers.abs() <= limit).fill_null(False)
    return numbers.set(~valid, None), has_value(given.set(valid, None))


def _spelled(cells: pl.Series) -> pl.Series:
    """A decimal comma, a typographic minus, a compass letter, or minutes and seconds."""
    cells = cells.str.replace_many([",", "−", "–", "º"], [".", "-", "-", "°"]).str.normalize("NFKC")
    parts = cells.str.strip_chars().str.to_uppercase().str.extract_groups(_DEGREES).struct.unnest()
    parts = parts.with_columns(pl.col("minutes", "seconds").fill_null("0"))
    whole, minutes, seconds = parts.select("degrees", "minutes", "seconds").cast(pl.Float64, strict=False)
    size = pl.lit(whole + minutes / 60 + seconds / 3600)
    negative = (pl.col("sign") == "-") | pl.coalesce("before", "after").is_in(["S", "W"])
    return parts.select(pl.when(negative).then(-size).otherwise(size)).to_series()
