"""Who, when and where, as arrays. Times are hours since 1970, and a missing number is NaN."""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.kernels import kernel
from graphevent.tables import TIME
from graphevent.units import EARTH_KM, HOUR_MS

_taken = pl.col("taken_at")
_lag = pl.col("uploaded_at") - _taken
# A camera that was never set starts at New Year, and nothing is uploaded days before it is taken.
_days_since_reset = pl.when(_taken.dt.year().is_in([1970, 1980, 2000])).then(31).otherwise(2)
_UNSET_CLOCK = (
    ((_taken.dt.truncate("1y") == _taken) & (_lag.abs() > pl.duration(days=2)).fill_null(True))
    | ((_taken.dt.ordinal_day() <= _days_since_reset) & (_lag > pl.duration(days=360)))
    | (_lag < pl.duration(days=-2))
).fill_null(False)
TRUSTED_TAKEN = pl.when(~_UNSET_CLOCK).then(_taken)
# The best guess at when the thing that a document shows took place.
MOMENT = pl.coalesce(TRUSTED_TAKEN, "uploaded_at", "taken_at")


class Context(NamedTuple):
    author: np.ndarray  # dense keys in order of name; -1 for none
    moment: np.ndarray
    uploaded: np.ndarray
    has_taken: np.ndarray  # 1.0 where the moment is a time taken
    place: np.ndarray  # points on the unit sphere


def hours(time: pl.Expr) -> pl.Expr:
    return time.dt.epoch("ms") / HOUR_MS


def as_times(hours: np.ndarray) -> pl.Series:
    return pl.Series(np.round(hours * HOUR_MS).astype(np.int64)).cast(TIME)


def on_sphere(latitude: np.ndarray, longitude: np.ndarray) -> np.ndarray:
    north, east = np.radians(latitude), np.radians(longitude)
    return np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])


def context_of(documents: pl.DataFrame) -> Context:
    columns = documents.select(
        author=pl.col("author").rank("dense").cast(pl.Int64).fill_null(0) - 1,
        moment=hours(MOMENT),
        uploaded=hours(pl.col("uploaded_at")),
        has_taken=TRUSTED_TAKEN.is_not_null().cast(pl.Float64),
    )
    place = on_sphere(documents["latitude"].to_numpy(), documents["longitude"].to_numpy())
    author, moment, uploaded, has_taken = (column.to_numpy(writable=True) for column in columns)
    return Context(author, moment, uploaded, has_taken, place)


def place_cells(place: np.ndarray, km: float) -> np.ndarray:
    """A number for the cube of the given size that holds each point; the same one for every missing point."""
    x, y, z = np.floor(np.nan_to_num(place) * (EARTH_KM / km)).astype(np.int64).T
    return (x << 40) + (y << 20) + z


@kernel
def log_hours(gap: float) -> float:
    """A time gap on a scale that tells minutes from hours and days from weeks."""
    return np.log(np.float32(abs(gap) + 0.05))


@kernel
def log_km(places: np.ndarray, one: int, other_places: np.ndarray, other: int) -> float:
    chord = 0.0
    for axis in range(3):
        chord += (places[one, axis] - other_places[other, axis]) ** 2
    return np.log(np.float32(np.sqrt(chord) * EARTH_KM + 0.05))
