"""Any column of times -> UTC. The machine's own zone is never consulted."""

from functools import partial
from typing import NamedTuple

import polars as pl

from graphevent.readers.values import dates, zones
from graphevent.readers.values.cells import as_text, has_value, rewrite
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
_FLAGS = dict.fromkeys(("is_date", "has_clock"), pl.Boolean())
_PARSED = pl.Schema({"at": pl.UInt32(), "clock": pl.Int64(), "zone": pl.String(), **_FLAGS})
# Zones differ by quarters of an hour, up to 14 hours. A tweet's id can be a few seconds from its stated time.
_QUARTER_MS, _FURTHEST_MS, _SLIP_MS = 900_000, 15 * 3_600_000, 5000
_MINUTE_MS = 60_000
# A column of epochs may be of something else, such as the time of collection, which a few rows are near.
_LEAST_SHARE_NEAR = 0.1


class Times(NamedTuple):
    utc: pl.Series
    # Values that are no date in any spelling, as against zero or impossible dates.
    unreadable: pl.Series
    any_without_offset: bool
    # Zones that have several meanings or none, where the user named no zone.
    unknown_zones: list[str]


def parse(column: pl.Series, zone: str | None, order: str) -> Times:
    clock, written, is_date, has_clock = _parsed(column, order)
    # A date with no clock stays on its day, in any zone.
    is_local = clock.is_not_null() & has_clock & written.is_null()
    utc, unknown = clock.zip_with(~is_local, zones.to_utc(clock, zone)) if zone else clock, []
    for name in written.filter(clock.is_not_null()).drop_nulls().unique().sort():
        if found := zones.find(name, zone):
            utc = rewrite(utc, written == name, partial(zones.to_utc, zone=found))
        else:
            unknown.append(name)
    utc = utc.set(((utc == 0) | written.is_in(unknown)).fill_null(False), None)
    return Times(utc.cast(TIME), ~is_date, is_local.any(), unknown)


def stated(column: pl.Series) -> pl.Series:
    """Epoch milliseconds, for the values that can mean only one moment."""
    is_vague = _parsed(column, "dmy")["zone"].is_null() | as_text(column).str.contains(dates.NUMERIC_DATE)
    return parse(column, None, "dmy").utc.dt.epoch("ms").set(is_vague, None)


def corrected(column: pl.Series, exact: pl.Series) -> tuple[pl.Series, bool]:
    """New text for the vague times that `exact` is near to, and whether any of them moved."""
    is_numeric, readings = as_text(column).str.contains(dates.NUMERIC_DATE).fill_null(False), []
    for clock, zone, _, has_clock in _readings(column):
        is_vague = zone.is_null() | ~zone.str.contains("[0-9]|^(?:UTC|Z)$") | is_numeric
        is_near = _is_near(clock, has_clock, exact).set(~is_vague.fill_null(False), None)
        is_near &= is_near.sum() >= _LEAST_SHARE_NEAR * is_near.count()
        shifted = _shifted(clock, exact)
        moment = shifted.zip_with(((shifted - exact).abs() <= _SLIP_MS).fill_null(False), exact)
        local = clock.set(~(is_numeric & zone.is_null() & has_clock), None).cast(pl.Datetime("ms"))
        readings.append((moment.set(~is_near.fill_null(False), None), clock, local))
    (best, clock, local), *others = sorted(readings, key=lambda reading: -reading[0].count())
    better = as_text(pl.select(pl.coalesce(best, *(other[0] for other in others))).to_series())
    if others and others[0][0].count() < best.count():
        # The rows that had an exact time show the order of day and month for those that have none.
        better = better.fill_null(as_text(local))
    return better, ((best - clock).abs() > _MINUTE_MS).any()


def agreement(column: pl.Series, exact: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Which times are `exact` in some zone, as far as they are written; and which are so to the second."""
    found = []
    for clock, _, _, has_clock in _readings(column):
        is_near, slip = _is_near(clock, has_clock, exact), (_shifted(clock, exact) - exact).abs()
        has_seconds = clock % _MINUTE_MS != 0
        agrees = is_near & (~has_clock | (slip <= _SLIP_MS) | (~has_seconds & (slip <= _MINUTE_MS)))
        found.append((agrees, agrees & has_seconds))
    return max(found, key=lambda pair: pair[0].sum())


def _readings(column: pl.Series) -> list[pl.DataFrame]:
    is_numeric = not column.dtype.is_temporal() and as_text(column).str.contains(dates.NUMERIC_DATE).any()
    return [_parsed(column, order) for order in (("dmy", "mdy", "ymd") if is_numeric else ("dmy",))]


def _is_near(clock: pl.Series, has_clock: pl.Series, exact: pl.Series) -> pl.Series:
    return (clock - exact).abs() <= _FURTHEST_MS + DAY_MS * (~has_clock).cast(pl.Int64)


def _shifted(clock: pl.Series, exact: pl.Series) -> pl.Series:
    """Each clock, moved by whole quarters of an hour to be nearest to `exact`."""
    return clock - (clock - exact + _QUARTER_MS // 2) // _QUARTER_MS * _QUARTER_MS


def _parsed(column: pl.Series, order: str) -> pl.DataFrame:
    parsed = _typed(column) if column.dtype in (pl.Datetime, pl.Date) else _from_text(as_text(column), order)
    clock = pl.col("clock")
    usable = clock.is_between(_EARLIEST_MS, _LATEST_MS) & (clock != 0)
    return parsed.select(pl.when(usable).then(clock), "zone", pl.col(*_FLAGS).fill_null(True))


def _typed(column: pl.Series) -> pl.DataFrame:
    zone = pl.lit("+0" if getattr(column.dtype, "time_zone", None) else None, pl.String)
    clock = column.dt.epoch("ms").to_frame("clock")
    return clock.with_columns(zone=zone, is_date=True, has_clock=column.dtype != pl.Date)


def _from_text(text: pl.Series, order: str) -> pl.DataFrame:
    rows = text.str.strip_chars().to_frame("text").with_row_index("at")
    rest, parts = rows.drop_nulls(), [_PARSED.to_frame()]
    layouts = [*_COMMON.items(), (_COMPACT_DATE, "spelled"), (_NUMBER, "number"), ("", "spelled")]
    for pattern, layout in layouts:
        if rest.height and (fits := rest["text"].str.contains(pattern)).any():
            taken, rest = rest.filter(fits), rest.filter(~fits)
            if layout == "number":
                parts.append(_from_numbers(taken))
            elif layout != "spelled":
                moments = taken["text"].str.to_datetime(layout, time_unit="ms", strict=False, cache=False)
                parts.append(_typed(moments).with_columns(taken["at"]))
            elif (taken := taken.filter(has_value(taken["text"]))).height:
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
        zone=pl.when(~is_serial).then(pl.lit("+0")),
        has_clock=~is_serial | (number % 1 != 0),
        is_date=is_serial | (size > _SERIALS[1]) | number.is_in([0.0, -1.0]),
    )
