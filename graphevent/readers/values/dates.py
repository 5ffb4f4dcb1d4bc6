"""Dates and times as people and programs spell them. Used only for values that are not plain ISO 8601."""

import re
from datetime import UTC, datetime
from functools import lru_cache

import polars as pl
from dateutil import parser

# 01/02/2024, whose day and month only the rest of the file or the user can tell apart.
NUMERIC_DATE = (
    r"(?:^|\s)(?<a>[0-9]{1,2})(?<mark>[/.-]) ?(?<b>[0-9]{1,2})[/.-] ?(?<c>[0-9]{4}|[0-9]{2})(?:$|[\s,tT])"
)
_CLOCK = (
    r"(?i)(?:^|[t\s_,-])(?<H>[0-9]{1,2})(?:(?:: ?|h)(?<M>[0-9]{2})"
    r"(?:: ?(?<S>[0-9]{2})(?:[.,](?<f>[0-9]+))?)? ?(?:(?<half>[ap])\.?m\b\.?)?| ?(?<hour_half>[ap])\.?m\b\.?)"
)
# After the clock: an offset, a place, a long name or an abbreviation. Of several, the first counts.
_ZONE = re.compile(
    r"[ ,]*[(\[]?((?:(?i:utc|gmt) ?)?[+-][0-9]{1,2}(?::?[0-9]{2})?|[A-Z]\w+/[\w/+-]+|[A-Z][\w. ]+ Time"
    r"|(?i:utc|gmt|z|[ecmp][sd]t|[ce]es?t)"
    r"|(?!JAN|FEB|MA[RY]|APR|JU[NL]|AUG|SEP|OCT|NOV|DEC|MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]{2,5})\b[)\]]?"
)
_FILLER = re.compile(r"\(.*\)|(?i:\b(?:utc|(?:mon|tue|wed|thu|fri|sat|sun)\w*)\b)|[\s,·年月日]")
_PART = re.compile(r"(?i)[0-9]+|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
_SPELLED = pl.Schema({"text": pl.String(), "day": pl.Int64(), "zone": pl.String(), "is_date": pl.Boolean()})


def spelled(text: pl.Series, order: str) -> pl.DataFrame:
    """`clock` (epoch ms as if in UTC), `zone` as written, and the flags `is_date` and `has_clock`."""
    text = text.str.normalize("NFKC").str.replace_many(["−", "\t", "\n"], ["-", " ", " "])
    # EXIF, then the compact form of ISO 8601.
    text = text.str.replace(r"^(\d{4}):?(\d\d):?(\d\d)(?:[Tt _]?(\d{6})|$|[Tt ])", "$1-$2-$3 $4")
    text = text.str.replace(r"^([0-9-]{10} [0-9]{2})([0-9]{2})([0-9]{2})", "$1:$2:$3")
    # dateutil is slow, but without their clocks most values are equal.
    days = text.str.replace(_CLOCK, "\t").to_frame("text")
    read = pl.DataFrame([(day, *_day(day, order)) for day in days["text"].unique()], _SPELLED, orient="row")
    read = days.join(read, "text", "left", maintain_order="left")
    hour, minute, second = (pl.col(name).cast(pl.Int64).fill_null(0) for name in "HMS")
    half = pl.coalesce("half", "hour_half").str.to_lowercase()
    seconds = ((hour % 12 + 12 * (half == "p")).fill_null(hour) * 60 + minute) * 60 + second
    milliseconds = pl.col("f").str.pad_end(3, "0").str.head(3).cast(pl.Int64).fill_null(0)
    possible = (hour <= 24) & (minute < 60) & (second <= 60) & (seconds <= 86400)
    clock = pl.when(possible).then(pl.col("day") + seconds * 1000 + milliseconds)
    read = read.hstack(text.str.extract_groups(_CLOCK).struct.unnest())
    return read.select("zone", "is_date", clock=clock, has_clock=pl.col("H").is_not_null())


@lru_cache(2**16)
def _day(text: str, order: str) -> tuple[int | None, str | None, bool]:
    """`text` has a tab in place of its clock."""
    before, _, after = text.partition("\t")
    zones = []
    while found := _ZONE.match(after):
        zones.append(found[1])
        after = after[found.end() :]
    date = _FILLER.sub(" ", f"{before} {after}").strip(" -")
    # dateutil would fill in a missing part, and swap a day and a month that cannot be as they stand.
    if len(parts := _PART.findall(date)) != 3:
        return None, None, False
    is_numeric = not re.search(r"[^\d ./-]", date)
    order = "ymd" if not is_numeric or len(parts[0]) > 2 else order
    try:
        first = {"dayfirst": order == "dmy", "yearfirst": is_numeric and order == "ymd"}
        day = parser.parse("/".join(parts) if is_numeric else date, default=datetime(1, 1, 1), **first)
        if is_numeric and day.month != int(parts[order.index("m")]):
            return None, None, True
        year = day.year - 100 * (day.year > 2068 and str(day.year) not in parts)
        midnight = datetime(year, day.month, day.day, tzinfo=UTC)
    except (ValueError, OverflowError):
        return None, None, is_numeric
    return int(midnight.timestamp()) * 1000, next(iter(zones), None), True
