"""Who, when and where, as arrays. Times are hours since 1970, and a missing number is NaN."""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core import tuning
from graphevent.kernels import kernel
from graphevent.tables import TIME
from graphevent.units import HOUR_MS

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
WHOLE_TEXT = pl.concat_str(
    "title", "description", pl.col("tags").list.join(" "), separator=" ", ignore_nulls=True
)
# What a template leaves open, or a repost adds.
_BLANKS = r"(?:https?://|www\.|pic\.twitter\.com/)[!-~]*|(?:^rt |via )?[@$][a-z0-9_]+|[^\p{L}]"


class Context(NamedTuple):
    author: np.ndarray  # dense keys in order of name; -1 for none
    source: np.ndarray  # the author as evidence: none in an archive, where all posts have the same
    moment: np.ndarray
    uploaded: np.ndarray
    has_taken: np.ndarray  # 1.0 where the moment is a time taken
    place: np.ndarray  # points on the unit sphere
    original: np.ndarray  # the first document of which this is a copy; else itself
    person: np.ndarray  # its original's source, where a document without one stands for a person of its own
    visit: np.ndarray  # one person's documents within half the reach are one visit
    crowd: np.ndarray  # the visits within reach
    # Of the whole window.
    visit_moment: np.ndarray
    reach: float  # how many hours count as near


def hours(time: pl.Expr) -> pl.Expr:
    return time.dt.epoch("ms") / HOUR_MS


def as_times(hours: np.ndarray) -> pl.Series:
    return pl.Series(np.round(hours * HOUR_MS).astype(np.int64)).cast(TIME)


def on_sphere(latitude: np.ndarray, longitude: np.ndarray) -> np.ndarray:
    north, east = np.radians(latitude), np.radians(longitude)
    return np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])


def originals_of(documents: pl.DataFrame) -> np.ndarray:
    """The first document with each one's words, whatever its links, mentions, cashtags and numbers.

    A photo with a time taken is no copy, since strangers at one event often choose the same title.
    """
    letters = pl.when(_taken.is_null()).then(WHOLE_TEXT).str.to_lowercase().str.replace_all(_BLANKS, "")
    row = pl.int_range(pl.len())
    rows = documents.select(row=row, letters=letters)
    first = pl.when(pl.col("letters").str.len_chars() >= tuning.MIN_COPY_LETTERS).then(
        pl.min("row").over("letters")
    )
    return rows.select(first.otherwise("row")).to_series().to_numpy(writable=True)


def context_of(documents: pl.DataFrame, find_copies: bool = False, find_archive: bool = False) -> Context:
    columns = documents.select(
        author=pl.col("author").rank("dense").cast(pl.Int64).fill_null(0) - 1,
        moment=hours(MOMENT),
        uploaded=hours(pl.col("uploaded_at")),
        has_taken=TRUSTED_TAKEN.is_not_null().cast(pl.Float64),
    )
    place = on_sphere(documents["latitude"].to_numpy(), documents["longitude"].to_numpy())
    author, moment, uploaded, has_taken = (column.to_numpy(writable=True) for column in columns)
    original = originals_of(documents) if find_copies else np.arange(len(documents))
    source = np.where(find_archive and _in_archive(author, has_taken), -1, author)
    person = np.where(source < 0, author.max() + np.cumsum(source < 0), source)[original]
    reach, visit, visit_moment = _visits(person, moment)
    crowd = near(np.sort(visit_moment), moment, reach)
    return Context(
        author,
        source,
        moment,
        uploaded,
        has_taken,
        place,
        original,
        person,
        visit,
        crowd,
        visit_moment,
        reach,
    )


def _in_archive(author: np.ndarray, has_taken: np.ndarray) -> np.ndarray:
    """The posts of an account that wrote nearly all. As its visits, they would be too few to show a burst."""
    is_post = has_taken == 0
    posts = np.bincount(author + 1, is_post)[author + 1]
    return is_post & (posts > tuning.ARCHIVE_SHARE * len(author))


def near(in_time: np.ndarray, moments: np.ndarray, reach: float) -> np.ndarray:
    """How many of the sorted times are within reach of each moment."""
    return np.searchsorted(in_time, moments + reach, "right") - np.searchsorted(in_time, moments - reach)


def near_share(in_time: np.ndarray, reach: float) -> float:
    """The mean share of all visits that are near another."""
    return float((near(in_time, in_time, reach).mean() - 1) / len(in_time))


def _visits(person: np.ndarray, moment: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """The reach, each document's visit, and each visit's moment."""
    order = np.lexsort((moment, person))
    person, moment, reach = person[order], moment[order], tuning.MAX_REACH_HOURS
    while True:
        opens = _opens_visit(person, moment, reach)
        if (
            reach <= tuning.MIN_REACH_HOURS
            or near_share(np.sort(moment[opens]), reach) <= tuning.MAX_NEAR_SHARE
        ):
            break
        reach *= 0.7
    visit = np.empty(len(order), np.int64)
    visit[order] = np.cumsum(opens) - 1
    return reach, visit, moment[opens]


@kernel
def _opens_visit(author: np.ndarray, moment: np.ndarray, reach: float) -> np.ndarray:
    opens = np.zeros(len(author), np.bool_)
    opened = 0
    for position in range(len(author)):
        if (
            position == 0
            or author[position] != author[opened]
            or moment[position] - moment[opened] > reach / 2
        ):
            opens[position] = True
            opened = position
    return opens


@kernel
def log_hours(gap: float) -> float:
    """A time gap on a scale that tells minutes from hours and days from weeks."""
    return np.log(np.float32(abs(gap) + 0.05))
