"""Dates and times as people and programs spell them. Used only for values that are not plain ISO 8601."""

import polars as pl

# 01/02/2024, whose day and month only the rest of the file or the user can tell apart.
NUMERIC_DATE = (
    r"(?:^|\s)(?<a>[0-9]{1,2})(?<mark>[/.-]) ?(?<b>[0-9]{1,2})[/.-] ?(?<c>[0-9]{4}|[0-9]{2})(?:$|[\s,tT])"
)

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
# Only names with one meaning: CST, BST and IST each have several.
_ZONE_HOURS = {
    **{"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9},
    **{"est": -5, "edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
}
_CLOCK = (
    r"(?:^|[t\s_,-])(?<H>[0-9]{1,2})(?:(?:: ?|h)(?<M>[0-9]{2})"
    r"(?:: ?(?<S>[0-9]{2})(?:[.,](?<f>[0-9]+))?)? ?(?<half>[ap]m)?| ?(?<hour_half>[ap]m))"
    rf" ?(?<zone>{'|'.join(_ZONE_HOURS)})?"
    r"(?: ?(?<sign>[+-])(?<oh>[0-9]{1,2}):?(?<om>[0-5][0-9])?)?(?:$|[\s,])"
)
_NOISE = r"\(.*\)|\b(?:(?:mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|day|sday|nesday|rsday|urday)?|at|of|utc)\b"
_YEAR = r"(?<y>[0-9]{4}|[0-9]{2})"
_DATES = (
    r"^(?<y>[0-9]{4}) (?<m>[0-9]{1,2}) (?<d>[0-9]{1,2})$",
    rf"^(?<d>[0-9]{{1,2}}) ?{_MONTH} ?{_YEAR}$",
    rf"^{_MONTH} (?<d>[0-9]{{1,2}}) {_YEAR}$",
    rf"^(?<y>[0-9]{{4}}) {_MONTH} (?<d>[0-9]{{1,2}})$",
)
_BY_ORDER = {
    "dmy": rf"^(?<d>[0-9]{{1,2}}) (?<m>[0-9]{{1,2}}) {_YEAR}$",
    "mdy": rf"^(?<m>[0-9]{{1,2}}) (?<d>[0-9]{{1,2}}) {_YEAR}$",
    "ymd": r"^(?<y>[0-9]{2}) (?<m>[0-9]{1,2}) (?<d>[0-9]{1,2})$",
}
_REWRITES = (
    (r"([ap])\.m\.?", "${1}m"),
    # EXIF, then the compact form of ISO 8601.
    (r"^([0-9]{4}):([0-9]{2}):([0-9]{2})", "$1-$2-$3"),
    (r"^([0-9]{4})([0-9]{2})([0-9]{2})[t _]?([0-9]{2})([0-9]{2})([0-9]{2})", "$1-$2-$3 $4:$5:$6"),
    (r"^([0-9]{4})([0-9]{2})([0-9]{2})($|[t ])", "$1-$2-$3$4"),
)


def spelled(text: pl.Series, order: str) -> pl.DataFrame:
    """`clock` (epoch ms as if in UTC), `offset` (ms; null if unstated), and whether it `is_date` at all."""
    value = (
        pl.col("text").str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ").str.strip_chars()
    )
    for pattern, replacement in _REWRITES:
        value = value.str.replace(pattern, replacement)
    frame = text.to_frame("text").select(value)
    date = (
        pl.col("text")
        .str.replace(_CLOCK, " ")
        .str.replace_all(_NOISE, " ")
        .str.replace_all(r"([0-9])(?:st|nd|rd|th)\b", "$1")
        .str.replace_all(r"[\s,./·年月日-]+", " ")
        .str.strip_chars()
    )
    frame = frame.select(pl.col("text").str.extract_groups(_CLOCK).struct.unnest(), date=date)
    found = [frame["date"].str.extract_groups(pattern) for pattern in (*_DATES, _BY_ORDER[order])]
    frame = frame.with_columns(
        pl.coalesce(parts.struct[name] for parts in found).alias(name) for name in "ymd"
    )
    return frame.select(
        clock=_midnight() + _time_of_day(), offset=_offset(), is_date=pl.col("y").is_not_null()
    )


def _number(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.Int64).fill_null(0)


def _midnight() -> pl.Expr:
    century = (
        pl.when(pl.col("y").str.len_bytes() == 4).then(0).when(_number("y") < 69).then(2000).otherwise(1900)
    )
    month = pl.col("m").str.head(3).replace(_MONTHS, [str(number) for number in range(1, 13)])
    date = pl.concat_str((century + _number("y")).cast(pl.String).str.zfill(4), month, "d", separator="-")
    return date.str.to_date("%Y-%m-%d", strict=False).dt.epoch("ms")


def _time_of_day() -> pl.Expr:
    half = pl.coalesce("half", "hour_half")
    hour = pl.when(half == "am").then(_number("H") % 12).when(half == "pm").then(_number("H") % 12 + 12)
    seconds = (hour.otherwise(_number("H")) * 60 + _number("M")) * 60 + _number("S")
    milliseconds = pl.col("f").str.pad_end(3, "0").str.head(3).cast(pl.Int64).fill_null(0)
    possible = (_number("H") <= 24) & (_number("M") < 60) & (_number("S") <= 60) & (seconds <= 86400)
    return pl.when(possible).then(seconds * 1000 + milliseconds)


def _offset() -> pl.Expr:
    minutes = (_number("oh") * 60 + _number("om")) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    named = pl.col("zone").replace_strict(_ZONE_HOURS, default=None, return_dtype=pl.Int64) * 60
    return pl.when(pl.col("sign").is_not_null()).then(minutes).otherwise(named) * 60_000
