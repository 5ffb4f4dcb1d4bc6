"""What only a whole file can tell. It is settled before any row is cleaned, so row order cannot matter."""

from collections import Counter
from dataclasses import dataclass

import polars as pl

from graphevent.errors import InputError
from graphevent.readers.ledger import PLACE
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.values import ids, tags
from graphevent.readers.values.cells import as_text, shown
from graphevent.readers.values.dates import NUMERIC_DATE

ID_FIELDS = ("id", "author", "parent", "root", "label")
TIME_FIELDS = ("taken_at", "uploaded_at", "created_at")
_MISSING_MARKS = ["NA", "N/A", "#N/A", "<NA>", "NULL", "null", "None", "NaN", "nan", "\\N"]
# An author or a text may really be "NA" or "null". A mark counts only where it is also in one of these.
_NEVER_WORDS = (*TIME_FIELDS, "latitude", "longitude", "parent", "root", "url", "label")


@dataclass(frozen=True)
class Habits:
    date_order: str
    tag_separator: str
    # Fields whose whole numbers all end in ".0", as pandas writes a column that has gaps.
    with_point: frozenset[str]
    ids_look_rounded: bool
    # What this table writes for a missing value, as R writes NA and databases NULL.
    missing_marks: tuple[str, ...]


def survey(sink: Sink, options: ReadOptions) -> Habits:
    separators: Counter[str] = Counter()
    id_counts: Counter[tuple[str, str]] = Counter()
    date_examples: dict[str, str] = {}
    short_dates: set[tuple[int, int]] = set()
    marks: set[str] = set()
    for rows in (sink.documents, sink.comments):
        for piece in rows:
            for field, dtype in piece.schema.items():
                if field in (*_NEVER_WORDS, "tags") and dtype == pl.String and sink.report.understood:
                    # A lone tag may be a word, such as nan, but not one in capitals.
                    wanted = [mark for mark in _MISSING_MARKS if field != "tags" or mark.isupper()]
                    marks.update(piece[field].filter(piece[field].is_in(wanted)).unique())
                if field in ID_FIELDS:
                    id_counts.update(_count_ids(piece, field, sink))
                elif field in TIME_FIELDS and dtype == pl.String and not options.date_order:
                    date_examples = _date_examples(piece, field, sink, short_dates) | date_examples
                elif field == "tags" and dtype == pl.String:
                    separators.update(tags.count_separators(piece[field]))
    separator = tags.choose_separator(separators)
    if separators:
        sink.note(f"Tags are split on {tags.SEPARATORS[separator]}.")
    rounded = 2 * id_counts["id", "rounded"] > id_counts["id", "long"]
    if rounded and id_counts["id", "rounded"] > 2:
        sink.note(f"The long ids end in zeros, as if a spreadsheet had rounded them. {ids.HOW_TO_KEEP}")
    with_point = frozenset(
        field for field in ID_FIELDS if id_counts[field, "point"] and not id_counts[field, "other"]
    )
    if marks:
        sink.note(f"A cell that is just {' or '.join(sorted(marks))} is read as empty.")
    _refuse_if_year_may_lead(short_dates, date_examples, sink)
    date_order = options.date_order or _date_order(date_examples, sink)
    return Habits(date_order, separator, with_point, rounded, tuple(marks))


def _count_ids(piece: pl.DataFrame, field: str, sink: Sink) -> dict[tuple[str, str], int]:
    column = as_text(piece[field]).str.strip_chars()
    piece = piece.select(*PLACE, value=column).filter(pl.col("value").str.contains_any([".", ",", "+"]))
    damaged = piece["value"].str.contains(ids.DAMAGED)
    # An author on a platform may call themselves anything.
    if damaged.any() and (field == "id" or sink.report.understood):
        place = sink.ledger.place(*piece.filter(damaged).select(PLACE).row(0))
        name = sink.report.understood.get(field, field)
        without = "" if field == "id" else f" Or leave the column out with --map {field}="
        raise InputError(
            f"{place}: the id {shown(piece['value'].filter(damaged)[0])} in column {shown(name)} has lost "
            "digits, because a spreadsheet or a program held it as a floating-point number. "
            f"{ids.HOW_TO_KEEP}{without}"
        )
    point = int(piece["value"].str.contains(ids.WITH_POINT).sum())
    counts = {(field, "point"): point, (field, "other"): int(column.str.contains("^[0-9]").sum()) - point}
    if field == "id":
        long = column.filter(column.str.contains(ids.LONG))
        counts |= {(field, "long"): len(long), (field, "rounded"): int(long.str.contains(ids.ROUNDED).sum())}
    return counts


def _date_examples(
    piece: pl.DataFrame, field: str, sink: Sink, short_dates: set[tuple[int, int]]
) -> dict[str, str]:
    """One value that must be day first, one that must be month first, and one that could be either.

    The first and last numbers of dates such as 24-03-15 are added to `short_dates`.
    """
    rows = piece.select(*PLACE, value=field).filter(pl.col("value").str.contains(NUMERIC_DATE))
    if rows.is_empty():
        return {}
    rows = rows.with_columns(pl.col("value").str.extract_groups(NUMERIC_DATE).struct.unnest())
    first, second = pl.col("a").cast(pl.Int8), pl.col("b").cast(pl.Int8)
    short = rows.filter(pl.col("c").str.len_bytes() == 2)
    short_dates.update(short.select(first, pl.col("c").cast(pl.Int8)).unique().iter_rows())
    either = first.is_between(1, 12) & second.is_between(1, 12) & (first != second)
    kinds = {
        "dmy": first.is_between(13, 31) & second.is_between(1, 12),
        "mdy": second.is_between(13, 31) & first.is_between(1, 12),
        "either": either,
    }
    return {
        kind: f"{shown(value)} ({sink.ledger.origins[origin].unit} {row})"
        for kind, test in kinds.items()
        for origin, row, value in rows.filter(test).select(*PLACE, "value").head(1).iter_rows()
    }


def _refuse_if_year_may_lead(short_dates: set[tuple[int, int]], examples: dict[str, str], sink: Sink) -> None:
    """A collection has more days than years, so the number that varies more is unlikely to be the year."""
    firsts, lasts = {first for first, _ in short_dates}, {last for _, last in short_dates}
    if (
        len(lasts) > len(firsts)
        and 1 <= min(lasts) <= max(lasts) <= 31
        and "dmy" in examples
        and "mdy" not in examples
    ):
        raise InputError(
            f"{sink.report.source}: day and year could be swapped in {examples['dmy']}. "
            "Pass --date-order ymd for year first, or --date-order dmy for day first."
        )


def _date_order(examples: dict[str, str], sink: Sink) -> str:
    fix = "Pass --date-order dmy for day first, or --date-order mdy for month first."
    proven = [order for order in ("dmy", "mdy") if order in examples]
    if len(proven) == 2:
        raise InputError(
            f"{sink.report.source} has the day first in {examples['dmy']} "
            f"and the month first in {examples['mdy']}. {fix}"
        )
    if proven:
        first = "day" if proven == ["dmy"] else "month"
        sink.note(
            f"Dates are read {first} first, as {examples[proven[0]]} shows; --date-order overrides that."
        )
        return proven[0]
    if examples:
        raise InputError(
            f"{sink.report.source}: day and month could be swapped in {examples['either']}. {fix}"
        )
    return "dmy"
