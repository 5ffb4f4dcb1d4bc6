"""What a format writes to. Every row that it meets ends in exactly one call here."""

from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from graphevent.readers import limits
from graphevent.readers.ledger import PLACE, Ledger, Origin
from graphevent.readers.report import SourceReport
from graphevent.readers.spool import Spool
from graphevent.readers.values.cells import text_column
from graphevent.readers.values.text import Markup

Value = str | int | float | None

# Who may see a post that is not public: some audience, such as followers, or only those it was sent to.
PRIVATE, DIRECT = "private", "direct"
_BUFFER_ROWS = 50_000


class Sink:
    """Collects raw values, as the file spells them. cleaning.py gives them their meaning."""

    def __init__(
        self, report: SourceReport, ledger: Ledger, scratch: Path, *, include_private: bool = False
    ) -> None:
        self.report, self.ledger, self.include_private = report, ledger, include_private
        self.documents, self.comments, self.notices = Spool(scratch), Spool(scratch), Spool(scratch)
        self.platform: str | None = None
        self.markup = Markup.HTML
        self.origin = 0
        # The line or record being read, which the format keeps current.
        self.row = 0
        self._documents: list[dict[str, Any]] = []
        self._comments: list[dict[str, Any]] = []
        self._notices: list[dict[str, Any]] = []
        self._buffered_bytes = 0

    def begin(self, name: str, unit: str) -> None:
        self.origin, self.row = len(self.ledger.origins), 0
        self.ledger.origins.append(Origin(name, unit, self.report))

    def at(self, row: int, size: int) -> None:
        """Move on to a record of `size` bytes."""
        self.row = row
        self._buffered_bytes += size
        rows = len(self._documents) + len(self._comments) + len(self._notices)
        if rows >= _BUFFER_ROWS or self._buffered_bytes > limits.PIECE_BYTES:
            self.flush()

    @property
    def place(self) -> str:
        return self.ledger.place(self.origin, self.row)

    @property
    def unit(self) -> str:
        return self.ledger.origins[self.origin].unit

    def document(self, id: Value, author: Value, **fields: Any) -> None:
        """A post or a reply. Where `tags`, `links` or `mentions` is None, it is taken from the text."""
        self._documents.append({"origin": self.origin, "row": self.row, "id": id, "author": author, **fields})

    def comment(
        self,
        id: Value,
        parent: Value,
        author: Value,
        kind: str,
        created_at: Value,
        text: Value = None,
        **more: Any,
    ) -> None:
        fields = {"id": id, "author": author, "parent": parent, "kind": kind, "created_at": created_at}
        self._comments.append({"origin": self.origin, "row": self.row, **fields, "text": text, **more})

    def notice(self, kind: str, id: Value) -> None:
        """A row that takes back a post ("deleted"), or all of an author's: see tables.NOTICES."""
        self._notices.append({"origin": self.origin, "row": self.row, "id": id, "kind": kind})

    def not_post(self, count: int = 1) -> None:
        self.report.rows += count
        self.report.not_posts += count

    def reject(self, reason: str, content: str | bytes) -> None:
        self.report.rows += 1
        text = content if isinstance(content, str) else content.decode("utf-8", "replace")
        self.ledger.reject(self.origin, self.row, reason, text)

    def note(self, text: str) -> None:
        if text not in self.report.notes:
            self.report.notes.append(text)

    def add(self, spool: Spool, rows: pl.DataFrame) -> None:
        """Add rows to `documents`, `comments` or `notices`: a column for each field that there is, and `row`.

        A column `audience` holds PRIVATE or DIRECT for the rows that are not public.
        """
        if "origin" not in rows.columns:
            rows = rows.with_columns(origin=self.origin)
        if "platform" not in rows.columns:
            rows = rows.with_columns(platform=pl.lit(self.platform, pl.String))
        rows = rows.with_columns(pl.col(*PLACE).cast(pl.Int64))
        self.report.rows += rows.height
        if spool is self.notices:
            self.report.deleted += rows.height
        elif "audience" in rows.columns:
            allowed = pl.col("audience").is_null() | ((pl.col("audience") == PRIVATE) & self.include_private)
            left_out, rows = rows.filter(~allowed), rows.filter(allowed)
            self.report.private += left_out.height
            if "id" in rows.columns:
                self.notices.add(left_out.select("id", "platform", kind=pl.lit("private")))
        spool.add(rows)

    def flush(self) -> None:
        for spool, rows in (
            (self.documents, self._documents),
            (self.comments, self._comments),
            (self.notices, self._notices),
        ):
            if rows:
                fields = [name for name in dict.fromkeys(chain.from_iterable(rows)) if name not in PLACE]
                values = {name: text_column([row.get(name) for row in rows]) for name in fields}
                places = {name: [row[name] for row in rows] for name in PLACE}
                self.add(spool, pl.DataFrame({**places, **values}))
                rows.clear()
        self._buffered_bytes = 0
