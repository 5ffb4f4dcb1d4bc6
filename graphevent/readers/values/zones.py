"""Time zones, by any name that exports give them."""

import re
from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import polars as pl
from tzlocal.windows_tz import win_tz

from graphevent.units import DAY_MS

# Only names with one usual meaning: CST, CDT, BST, AST and IST each have several.
_ABBREVIATIONS = """+0 Z UT UTC GMT WET; +1 CET MEZ WEST WAT; +2 CEST MESZ EET CAT SAST; +3 EEST MSK EAT TRT
    IDT; +5 PKT; +5:45 NPT; +7 ICT WIB; +8 HKT SGT MYT PHT AWST WITA; +9 JST KST WIT; +9:30 ACST; +10 AEST;
    +10:30 ACDT; +11 AEDT; +12 NZST; +13 NZDT; -2 BRST; -3 BRT ART UYT CLST; -4 EDT CLT VET; -5 EST COT PET;
    -6 MDT; -7 MST PDT; -8 PST AKDT; -9 AKST; -10 HST"""
_BY_NAME = {
    **{name: group.split()[0] for group in _ABBREVIATIONS.split(";") for name in group.split()[1:]},
    **{name.upper().replace(" STANDARD", ""): zone for name, zone in win_tz.items()},
    "COORDINATED UNIVERSAL TIME": "+0",
    "GREENWICH MEAN TIME": "+0",
}
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?")
_places = cache(available_timezones)


def find(name: str, users_zone: str | None = None) -> str | None:
    """An offset or a place such as Europe/Paris. A name of several meanings, or none, is the user's zone."""
    if _OFFSET.fullmatch(name.upper()):
        return name.upper()
    if users_zone and users_zone in _places():
        for month in (1, 7):
            if (moment := datetime(2024, month, 15, tzinfo=ZoneInfo(users_zone))).tzname() == name.upper():
                return moment.strftime("%z")
    known = _BY_NAME.get(re.sub(" (?:STANDARD|DAYLIGHT|SUMMER)", "", name.upper()))
    return known or (name if name in _places() else users_zone)


def to_utc(clock: pl.Series, zone: str) -> pl.Series:
    """Both in epoch milliseconds."""
    if fixed := _OFFSET.fullmatch(zone):
        return clock - int(fixed[1] + "1") * (int(fixed[2]) * 60 + int(fixed[3] or 0)) * 60_000

    def placed(clock: pl.Series) -> pl.Series:
        local = clock.cast(pl.Datetime("ms"))
        return local.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null").dt.epoch("ms")

    # A time that the clocks skipped keeps the offset of the day before.
    return placed(clock).fill_null(placed(clock - DAY_MS) + DAY_MS)
