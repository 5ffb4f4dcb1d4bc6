"""Where each row came from, and the file of those that were rejected."""

import csv
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from graphevent.errors import InputError
from graphevent.formulas import inert_text
from graphevent.readers.report import SourceReport

# Every row carries these two columns until it is staged: an index of Ledger.origins, and its place there.
PLACE = ("origin", "row")
REJECT_COLUMNS = ("source", "place", "reason", "content")
_CONTENT_SHOWN = 100_000


class Origin(NamedTuple):
    name: str
    # What `row` counts: "line", "row" or "record".
    unit: str
    report: SourceReport


def reject_row(source: str, place: str, reason: str, content: str) -> list[str]:
    return [inert_text(source), place, reason, inert_text(content[:_CONTENT_SHOWN])]


class Ledger:
    def __init__(self, path: Path, stack: ExitStack) -> None:
        self.origins: list[Origin] = []
        self._path, self._stack = path, stack
        self._writer: Any = None
        self.rejects: Path | None = None
        self._first_reason: dict[int, str] = {}

    def place(self, origin: int, row: int) -> str:
        return f"{self.origins[origin].name}, {self.origins[origin].unit} {row}"

    def reject(self, origin: int, row: int, reason: str, content: str) -> None:
        if self._writer is None:
            file = self._path.open("w", encoding="utf-8", errors="replace", newline="")
            self._writer, self.rejects = csv.writer(self._stack.enter_context(file)), self._path
            self._writer.writerow(REJECT_COLUMNS)
        source = self.origins[origin]
        place = f"{source.unit} {row}"
        self._writer.writerow(reject_row(source.name, place, reason, content))
        source.report.rejected += 1
        self._first_reason.setdefault(id(source.report), f"{place}: {reason}")

    def count(self, rows: pl.DataFrame, outcome: str) -> None:
        """Add rows to one of the counts of their sources' reports."""
        for origin, count in rows["origin"].value_counts().iter_rows():
            report = self.origins[origin].report
            setattr(report, outcome, getattr(report, outcome) + count)

    def first_reject(self, report: SourceReport) -> str | None:
        first = self._first_reason.get(id(report))
        return first and f"{report.rejected:,} rejected, first {first}."

    def reject_all(self, rows: pl.DataFrame) -> None:
        """Reject rows that have a `reason` column; their other values are kept as JSON."""
        values = pl.struct(pl.exclude(*PLACE, "reason"))
        content = values.struct.json_encode().str.replace_all(r"\\u001f", ",")
        for rejected in rows.select(*PLACE, "reason", content=content).iter_rows():
            self.reject(*rejected)

    def refuse_if_mostly_bad(self, report: SourceReport) -> None:
        if not report.is_partial and 2 * report.rejected > report.rows - report.not_posts:
            raise InputError(
                f"{report.source}: {report.rejected:,} of {report.rows:,} rows cannot be used, so nothing "
                f"was loaded. The first is {self._first_reason[id(report)]}. Correct the file, or check "
                "--map and --format."
            )
