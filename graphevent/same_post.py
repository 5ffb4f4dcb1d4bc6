"""Whether two rows that share an id are one post, when tables made up the id by counting their rows."""

import polars as pl

from graphevent.units import DAY_MS, MINUTE_MS

# Such as 7, p7 or observation-007.
_COUNTED = r"^[^0-9]{0,24}[0-9]{1,8}$"
# An edit keeps this share of the shorter text. Two short posts on one place can share three words in four.
_WORDS_KEPT = 0.8


def different_posts(pairs: pl.DataFrame, timezone: str | None = None) -> pl.DataFrame:
    """The pairs that agree by chance alone, as two tables do that both count from 1 on one day.

    Each row has `id` (with no prefix), `platform`, and two sides that do not contradict each other:
    `author`, `time` (epoch milliseconds) and `text`, and the same with `_old`.
    """
    pairs = pairs.filter(pl.col("platform").is_null(), pl.col("id").str.contains(_COUNTED))
    pairs = pairs.drop_nulls(["text", "text_old"])
    changed = pairs.filter(pl.col("text") != pl.col("text_old"))
    new, old = (pl.col(name).str.to_lowercase().str.extract_all(r"\w+") for name in ("text", "text_old"))
    shorter = pl.min_horizontal(new.list.n_unique(), old.list.n_unique())
    reworded = (shorter > 0) & (new.list.set_intersection(old).list.len() >= _WORDS_KEPT * shorter)

    time = pl.when(pl.col("time") == pl.col("time_old")).then("time")
    clock = pl.from_epoch(time, "ms").dt.replace_time_zone("UTC").dt.convert_time_zone(timezone or "UTC")
    same_author = pl.col("author") == pl.col("author_old")
    # A date with no clock is midnight in UTC, but a file may also spell out its local midnight.
    has_clock = (clock != clock.dt.truncate("1d")) & (time % DAY_MS != 0)
    same_moment = (time % MINUTE_MS != 0) | (same_author & has_clock)
    strangers = changed.filter(~(reworded | same_moment.fill_null(False)))
    # Where half the rows match, it is the same table, and the others were rewritten.
    return strangers if 2 * strangers.height > pairs.height else strangers.clear()
