"""What a format writes to. Every row that it meets ends in exactly one call here."""

import re
import zlib
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from graphevent.readers import limits
from graphevent.readers.learned import Learned
from graphevent.readers.ledger import PLACE, Ledger, Origin
from graphevent.readers.report import SourceReport
from graphevent.readers.spool import Spool
from graphevent.readers.values import places
from graphevent.readers.values.cells import as_text, text_column
from graphevent.readers.values.text import Markup
from graphevent.tables import COMMENTS, DOCUMENTS

# Who may see a post that is not public: some audience, such as followers, or only those it was sent to.
PRIVATE, DIRECT = "private", "direct"
# How a record that cannot be parsed shows that it is not public.
_SECRET = re.compile(
    r'(?:visibility|privacy|subreddit_type)\W+(?:direct|private|friend)|\bt4[_"]|"direct_message"'
    r"|(?:protected|is_private|privateAccount)\W+true|Peer(?:User|Chat)"
)
_BUFFER_ROWS = 10_000


class Sink:
    """Collects raw values, as the file spells them. cleaning.py gives them their meaning."""

    def __init__(
        self, report: SourceReport, ledger: Ledger, scratch: Path, *, include_private: bool = False
    ) -> None:
        self.report, self.ledger, self._include_private = report, ledger, include_private
        self.documents, self.comments, self.notices, self.identities = (Spool(scratch) for _ in range(4))
        self.platform: str | None = None
        self.markup: Markup = "html"
        self.learned, self.lines_before = Learned(), 0
        # A broken record that matches may be private, so its content is not kept.
        self.secret = _SECRET
        # `row` is the line or record being read, which the format keeps current, and `size` the bytes so far.
        self.origin = self.row = self.size = self._flushed_size = self._buffered_rows = 0
        spools = (self.documents, self.comments, self.notices)
        self._waiting: dict[Spool, list[dict[str, Any]]] = {spool: [] for spool in spools}
        self._identities: list[tuple[str, str, int]] = []

    def begin(self, name: str, unit: str) -> None:
        self.origin, self.row = len(self.ledger.origins), 0
        self.ledger.origins.append(Origin(name, unit, self.report))

    def at(self, row: int, size: int) -> None:
        """Move on to a record of `size` bytes."""
        self.row, self.size = row + self.lines_before, self.size + size
        if self.size > self._flushed_size + limits.PIECE_BYTES or self._buffered_rows >= _BUFFER_ROWS:
            self.flush()

    def put(self, spool: Spool, fields: dict[str, Any]) -> None:
        """One row, as for `add`. Fields that are no columns of the tables are ignored."""
        fields["origin"], fields["row"] = self.origin, self.row
        self._waiting[spool].append(fields)
        self._buffered_rows += 1

    def identity(self, id: object, same_as: object, versions: Sequence[object]) -> None:
        """A post's other names: one that all its copies share, or the ids of its versions, oldest first."""
        if id and same_as:
            self._identities.append((str(same_as), str(id), 0))
        elif len(versions) > 1 and str(id) in (ids := [str(one) for one in versions]):
            for rank in range(ids.index(str(id)) + 1):
                self._identities.append((ids[0], ids[rank], rank))

    def not_post(self, count: int = 1) -> None:
        self.report.rows += count
        self.report.not_posts += count

    def reject(self, reason: str, content: str | bytes) -> None:
        self.report.rows += 1
        text = content if isinstance(content, str) else content.decode("utf-8", "replace")
        if self.secret.search(text):
            reason, text = f"{reason}; it may be private, so it is not shown", ""
        self.ledger.reject(self.origin, self.row, reason, text.rstrip("\n"))

    def note(self, text: str) -> None:
        if text not in self.report.notes:
            self.report.notes.append(text)

    def add(self, spool: Spool, rows: pl.DataFrame) -> None:
        """Add rows to `documents`, `comments` or `notices`: a column for each field that there is, and `row`.

        A column `audience` holds PRIVATE or DIRECT for the rows that are not public. Where `tags`, `links`
        or `mentions` is missing, it is taken from the text.
        """
        usual = {"origin": pl.lit(self.origin), "platform": pl.lit(self.platform, pl.String)}
        rows = rows.with_columns(value.alias(name) for name, value in usual.items() if name not in rows)
        rows = rows.with_columns(pl.col(*PLACE).cast(pl.Int64))
        self.report.rows += rows.height
        for name in [name for name in ("id", "description", "text", "title") if name in rows.columns][:2]:
            values = as_text(rows[name]).drop_nulls().cast(pl.Binary).to_list()
            self.report.checksum += sum(map(zlib.crc32, values))
        if spool is self.notices:
            self.report.deleted += rows.height
        elif "audience" in rows.columns:
            allowed = pl.col("audience").is_null() | ((pl.col("audience") == PRIVATE) & self._include_private)
            left_out, rows = rows.filter(~allowed), rows.filter(allowed)
            self.report.private += left_out.height
            if "id" in rows.columns:
                self.notices.add(left_out.select("id", "platform", kind=pl.lit("private")))
        spool.add(rows)

    def flush(self) -> None:
        for spool, rows in self._waiting.items():
            if rows:
                wanted = {*(DOCUMENTS if spool is self.documents else COMMENTS), *places.PAIRS, "audience"}
                fields = {"machine_tags", *wanted}.intersection(chain.from_iterable(rows)) - {"private"}
                values = {one: text_column([row.get(one) for row in rows]) for one in sorted({"id", *fields})}
                frame = pl.DataFrame({name: [row[name] for row in rows] for name in PLACE} | values)
                platform = pl.coalesce("^platform$", pl.lit(self.platform, pl.String))
                self.add(spool, places.settled(frame).with_columns(platform=platform))
                rows.clear()
        names = pl.DataFrame(self._identities, ["key", "id", "rank"], orient="row")
        self.identities.add(names.with_columns(platform=pl.lit(self.platform)))
        self._identities, self._flushed_size, self._buffered_rows = [], self.size, 0
