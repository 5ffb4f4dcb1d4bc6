"""What a format writes to. Every row that it meets ends in exactly one call here."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from graphevent.readers import limits
from graphevent.readers.ledger import PLACE, Ledger, Origin
from graphevent.readers.report import SourceReport
from graphevent.readers.spool import Spool
from graphevent.readers.values.cells import LIST_MARK, text_column
from graphevent.readers.values.text import Markup

Value = str | int | float | None

_DOCUMENT_FIELDS = (
    *("id", "author", "title", "description", "tags", "machine_tags", "taken_at", "uploaded_at"),
    *("latitude", "longitude", "url", "parent", "root"),
)
_COMMENT_FIELDS = ("id", "parent", "author", "kind", "created_at", "text")
_BUFFER_ROWS = 50_000


class Sink:
    """Collects raw values, as the file spells them. cleaning.py gives them their meaning."""

    def __init__(self, report: SourceReport, ledger: Ledger, scratch: Path) -> None:
        self.report, self.ledger = report, ledger
        self.documents, self.comments = Spool(scratch), Spool(scratch)
        self.platform: str | None = None
        self.markup = Markup.HTML
        self.origin = 0
        # The line or record being read, which the format keeps current.
        self.row = 0
        self._documents: list[tuple[Value, ...]] = []
        self._comments: list[tuple[Value, ...]] = []
        self._buffered_bytes = 0

    def begin(self, name: str, unit: str) -> None:
        self.origin, self.row = len(self.ledger.origins), 0
        self.ledger.origins.append(Origin(name, unit, self.report))

    def at(self, row: int, size: int) -> None:
        """Move on to a record of `size` bytes."""
        self.row = row
        self._buffered_bytes += size
        rows = len(self._documents) + len(self._comments)
        if rows >= _BUFFER_ROWS or self._buffered_bytes > limits.PIECE_BYTES:
            self.flush()

    @property
    def place(self) -> str:
        return self.ledger.place(self.origin, self.row)

    @property
    def unit(self) -> str:
        return self.ledger.origins[self.origin].unit

    def document(
        self,
        id: Value,
        author: Value,
        *,
        title: Value = None,
        description: Value = None,
        tags: Iterable[str] | None = None,
        machine_tags: Value = None,
        taken_at: Value = None,
        uploaded_at: Value = None,
        latitude: Value = None,
        longitude: Value = None,
        url: Value = None,
        parent: Value = None,
        root: Value = None,
    ) -> None:
        """A post or a reply. With `tags` None, the hashtags in its description are its tags."""
        joined = None if tags is None else LIST_MARK + LIST_MARK.join(tags)
        self._documents.append(
            (self.origin, self.row, id, author, title, description, joined, machine_tags, taken_at,
             uploaded_at, latitude, longitude, url, parent, root)
        )  # fmt: skip

    def comment(
        self, id: Value, parent: Value, author: Value, kind: str, created_at: Value, text: Value = None
    ) -> None:
        self._comments.append((self.origin, self.row, id, parent, author, kind, created_at, text))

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
        """Add rows to `documents` or `comments`: a column for each field that the file has, and `row`."""
        if "origin" not in rows.columns:
            rows = rows.with_columns(origin=self.origin)
        if "platform" not in rows.columns:
            rows = rows.with_columns(platform=pl.lit(self.platform, pl.String))
        self.report.rows += rows.height
        spool.add(rows.with_columns(pl.col(*PLACE).cast(pl.Int64)))

    def flush(self) -> None:
        for spool, fields, rows in (
            (self.documents, _DOCUMENT_FIELDS, self._documents),
            (self.comments, _COMMENT_FIELDS, self._comments),
        ):
            if rows:
                origins, numbers, *columns = zip(*rows, strict=True)
                values = {name: text_column(column) for name, column in zip(fields, columns, strict=True)}
                self.add(spool, pl.DataFrame({"origin": origins, "row": numbers, **values}))
                rows.clear()
        self._buffered_bytes = 0
