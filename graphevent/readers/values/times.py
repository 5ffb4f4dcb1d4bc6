"""Any column of times -> UTC. The machine's own zone is never consulted."""

import re
from dataclasses import dataclass

import polars as pl

from graphevent.errors import InputError
from graphevent.readers.values import dates
from graphevent.readers.values.cells import as_text, has_value, shown
from graphevent.tables import TIME
from graphevent.units import DAY_MS

# 1826, the year of the first photograph, to 2200.
_EARLIEST_MS, _LATEST_MS = -4_544_208_000_000, 7_258_118_400_000
# Spreadsheets count days from 1899-12-30. These counts span 1927 to 2119, and as epochs one day of 1970.
_SERIALS, _SERIAL_OF_1970 = (10_000, 80_000), 25_569

_NUMBER = r"^-?[0-9]+(?:[.,][0-9]+)?$|^[0-9]\.[0-9]{9,}[eE]\+?[0-9]+$"
_COMPACT_DATE = r"^(?:19|20)[0-9]{2}[01][0-9][0-3][0-9](?:[0-9]{6})?$"
_ISO = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}%s[0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?%s$"
_ISO_OFFSET = r"(?:Z|[+-][0-9]{2}:?[0-9]{2})"
# What programs write, which polars parses far faster than dates.spelled does.
_COMMON = {
    _ISO % (" ", ""): "%Y-%m-%d %H:%M:%S%.f",
    _ISO % ("T", ""): "%Y-%m-%dT%H:%M:%S%.f",
    _ISO % ("T", _ISO_OFFSET): "%Y-%m-%dT%H:%M:%S%.f%#z",
    _ISO % (" ", _ISO_OFFSET): "%Y-%m-%d %H:%M:%S%.f%#z",
    r"^[A-Z][a-z]{2} [A-Z][a-z]{2} [0-9]{2} [0-9:]{8} [+-][0-9]{4} [0-9]{4}$": "%a %b %d %H:%M:%S %z %Y",
}
_PARSED = pl.Schema({"at": pl.UInt32(), "clock": pl.Int64(), "offset": pl.Int64(), "is_date": pl.Boolean()})


@dataclass(frozen=True)
class Times:
    utc: pl.Series
    # Values that are no date in any spelling, as against zero or impossible dates.
    unreadable: pl.Series
    any_without_offset: bool


def check_zone(zone: str) -> None:
    try:
        _from_local(pl.Series([0]), zone)
    except (pl.exceptions.PolarsError, ValueError):
        raise InputError(
            f"--timezone {shown(zone)} is not a time zone. "
            "Use a name such as Europe/Paris, or an offset such as +02:00."
        ) from None


def parse(column: pl.Series, zone: str | None, order: str) -> Times:
    parsed = _typed(column) if column.dtype in (pl.Datetime, pl.Date) else _from_text(as_text(column), order)
    clock, offset = parsed["clock"], parsed["offset"]
    clock = clock.set(((clock < _EARLIEST_MS) | (clock > _LATEST_MS) | (clock == 0)).fill_null(False), None)
    utc = (clock - offset).fill_null(_from_local(clock, zone) if zone else clock)
    utc = utc.set((utc == 0).fill_null(False), None)
    local = bool((clock.is_not_null() & offset.is_null()).any())
    return Times(utc.cast(TIME), ~parsed["is_date"].fill_null(True), local)


def _from_local(clock: pl.Series, zone: str) -> pl.Series:
    if fixed := re.fullmatch(r"(?:UTC|GMT)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?", zone):
        return clock - int(fixed[1] + "1") * (int(fixed[2]) * 60 + int(fixed[3] or 0)) * 60_000

    def placed(clock: pl.Series) -> pl.Series:
        local = clock.cast(pl.Datetime("ms"))
        return local.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null").dt.epoch("ms")

    # A time that the clocks skipped keeps the offset of the day before.
    return placed(clock).fill_null(placed(clock - DAY_MS) + DAY_MS)


def _typed(column: pl.Series) -> pl.DataFrame:
    offset = 0 if getattr(column.dtype, "time_zone", None) else None
    return column.dt.epoch("ms").to_frame("clock").with_columns(offset=pl.lit(offset, pl.Int64), is_date=True)


def _from_text(text: pl.Series, order: str) -> pl.DataFrame:
    rows = text.str.strip_chars().to_frame("text").with_row_index("at")
    rest, parts = rows.drop_nulls(), [_PARSED.to_frame()]

    def take(chosen: pl.Series) -> pl.DataFrame:
        nonlocal rest
        taken, rest = rest.filter(chosen), rest.filter(~chosen)
        return taken

    for pattern, layout in _COMMON.items():
        if rest.height and (taken := take(rest["text"].str.contains(pattern))).height:
            moments = taken["text"].str.to_datetime(layout, time_unit="ms", strict=False, cache=False)
            parts.append(_typed(moments).with_columns(taken["at"]))
    if rest.height:
        taken = take(rest["text"].str.contains(_NUMBER) & ~rest["text"].str.contains(_COMPACT_DATE))
        parts.append(_from_numbers(taken))
    if rest.height and (taken := take(has_value(rest["text"]))).height:
        parts.append(dates.spelled(taken["text"].str.head(100), order).with_columns(taken["at"]))
    parsed = pl.concat(part.select(_PARSED.names()).cast(_PARSED) for part in parts)
    if any(part.height == rows.height for part in parts):
        return parsed
    return rows.join(parsed, on="at", how="left", maintain_order="left")


def _from_numbers(rows: pl.DataFrame) -> pl.DataFrame:
    """Epochs in any unit from seconds to nanoseconds, and spreadsheets' day counts."""
    number = pl.col("number")
    size, is_serial = number.abs(), number.is_between(*_SERIALS)
    milliseconds = (
        pl.when(is_serial).then(((number - _SERIAL_OF_1970) * 86_400).round() * 1000)
        .when(size <= _SERIALS[1]).then(None)
        .when(size < 1e11).then((number * 1000).round())
        .when(size < 1e14).then(number)
        .when(size < 1e17).then(number // 1e3)
        .otherwise(((number / 1e3).round()) // 1e3)
    )  # fmt: skip
    rows = rows.with_columns(number=pl.col("text").str.replace(",", ".").cast(pl.Float64, strict=False))
    return rows.select(
        "at",
        clock=milliseconds.cast(pl.Int64, strict=False),
        offset=pl.when(~is_serial).then(0),
        is_date=is_serial | (size > _SERIALS[1]) | number.is_in([0.0, -1.0]),
    )
