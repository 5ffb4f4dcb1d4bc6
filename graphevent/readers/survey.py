"""What only a whole file can tell. It is settled before any row is cleaned, so row order cannot matter."""

from collections import Counter
from itertools import chain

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


class DateOrderError(InputError):
    """Dates that can be read in two ways. No one line is to blame."""


class Habits:
    def __init__(self, sink: Sink, options: ReadOptions) -> None:
        learned = sink.learned
        separators, order = Counter(learned.tag_separators), options.date_order or learned.date_order
        counts: Counter[tuple[str, str]] = Counter()
        dates: list[pl.DataFrame] = []
        # What this table writes for a missing value, as R writes NA and databases NULL.
        self.missing_marks = set(learned.missing_marks)
        for piece in chain(sink.documents, sink.comments):
            for field, dtype in piece.schema.items():
                if field in (*_NEVER_WORDS, "tags") and dtype == pl.String and sink.report.understood:
                    # A lone tag may be a word, such as nan, but not one in capitals.
                    wanted = [mark for mark in _MISSING_MARKS if field != "tags" or mark.isupper()]
                    self.missing_marks.update(piece[field].filter(piece[field].is_in(wanted)).unique())
                if field in ID_FIELDS:
                    counts.update(_count_ids(piece, field, sink))
                elif field in TIME_FIELDS and dtype == pl.String and not order:
                    dates.append(_numeric_dates(piece.select(*PLACE, value=field)))
                elif field == "tags" and dtype == pl.String:
                    separators.update(tags.count_separators(piece[field]))
        self.tag_separator = tags.choose_separator(separators)
        if separators:
            sink.note(f"Tags are split on {tags.SEPARATORS[self.tag_separator]}.")
        self.ids_look_rounded = 2 * counts["id", "rounded"] > counts["id", "long"]
        if self.ids_look_rounded and counts["id", "rounded"] > 2:
            sink.note(f"The long ids end in zeros, as if a spreadsheet had rounded them. {ids.HOW_TO_KEEP}")
        # Fields whose whole numbers all end in ".0", as pandas writes a column that has gaps.
        self.with_point = {one for one in ID_FIELDS if counts[one, "point"] and not counts[one, "other"]}
        if self.missing_marks:
            sink.note(f"A cell that is just {' or '.join(sorted(self.missing_marks))} is read as empty.")
        learned.tag_separators, learned.missing_marks = dict(separators), sorted(self.missing_marks)
        if dates:
            order = learned.date_order = _date_order(pl.concat(dates), sink)
        self.date_order = order or "dmy"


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


def _numeric_dates(rows: pl.DataFrame) -> pl.DataFrame:
    """The first row of each date such as 01/02/2024, with its numbers `a`, `b` and `c`."""
    rows = rows.filter(pl.col("value").str.contains(NUMERIC_DATE))
    numbers = rows["value"].str.extract_groups(NUMERIC_DATE).struct.unnest().drop("mark").cast(pl.Int16)
    return rows.hstack(numbers).unique(numbers.columns, keep="first", maintain_order=True)


def _date_order(dates: pl.DataFrame, sink: Sink) -> str | None:
    def example(first: range, second: range) -> str | None:
        for origin, row, value, a, b, _ in dates.iter_rows():
            if a in first and b in second and a != b:
                return f"{shown(value)} ({sink.ledger.origins[origin].unit} {row})"
        return None

    months, days, name = range(1, 13), range(13, 32), sink.report.source
    dmy, mdy, short = example(days, months), example(months, days), dates.filter(pl.col("c") < 100)
    # A collection has more days than years, so the number that varies more is unlikely to be the year.
    if dmy and not mdy and len({*short["c"]}) > len({*short["a"]}) and short["c"].is_between(1, 31).all():
        fix = "Pass --date-order ymd for year first, or --date-order dmy for day first."
        raise DateOrderError(f"{name}: day and year could be swapped in {dmy}. {fix}")
    fix = "Pass --date-order dmy for day first, or --date-order mdy for month first."
    if dmy and mdy:
        raise DateOrderError(f"{name} has the day first in {dmy} and the month first in {mdy}. {fix}")
    if dmy or mdy:
        first = "day" if dmy else "month"
        sink.note(f"Dates are read {first} first, as {dmy or mdy} shows; --date-order overrides that.")
    elif either := example(months, months):
        raise DateOrderError(f"{name}: day and month could be swapped in {either}. {fix}")
    return "mdy" if mdy else "dmy" if dmy else None
