"""Sizes that many modules share."""

EARTH_KM = 6371.0
MINUTE_MS, HOUR_MS, DAY_MS = 60_000, 3_600_000, 86_400_000
YEAR_HOURS = 8766
