"""What a feed hands over: some lines, or a whole file, and the position to remember once they are stored."""

from __future__ import annotations

import io
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self

from graphevent.errors import InputError
from graphevent.readers.learned import Learned
from graphevent.readers.source import Source

if TYPE_CHECKING:
    from graphevent.graph.connection import Store

# The most that one batch takes. A line cannot be longer.
BATCH_LINES, BATCH_BYTES = 20_000, 32 * 2**20
# Gives each byte a character, so that lines can be cut before their encoding is known.
BYTES = "latin-1"


@dataclass(frozen=True)
class Layout:
    """How to cut a line format. Only a table has a header and a separator."""

    codec: str = BYTES
    newline: str = "\n"
    header: str = ""
    separator: str = ""


@dataclass
class Position:
    """How far one file or pipe is stored."""

    offset: int = 0
    lines: int = 0
    layout: Layout = Layout()
    learned: Learned = field(default_factory=Learned)
    # Checksums of all bytes before `offset`, of the last of them, and of the file's first two lines.
    checksum: int = 0
    ending: int = 0
    beginning: int = 0
    # The size and time of the file when nothing in it was left to read.
    seen: tuple[int, int] | None = None


@dataclass(frozen=True)
class Lines:
    """Whole records. `first` is the number of the line on which they begin."""

    name: str
    after: Position
    records: list[str]
    first: int
    # Nothing lay behind them.
    is_last: bool
    path: Path | None = None

    def source(self) -> Source:
        layout, learned = self.after.layout, self.after.learned
        # Lines that `forget` has blanked must not fill the head, by which a format is known.
        records = (layout.newline if record.isspace() else record for record in self.records)
        data = self.encoded(layout.header + "".join(records))
        source = Source(self.name, len(data), lambda: io.BytesIO(data), learned=learned)
        source.lines_before = self.first - 1 - bool(layout.header)
        if layout.codec != BYTES:
            source.encoding = layout.codec
        elif data.decode("utf-8", "ignore").encode() != data:
            source.encoding = learned.encoding
        return source

    def encoded(self, text: str) -> bytes:
        return text.encode(self.after.layout.codec, "surrogatepass")

    def halves(self) -> tuple[Self, Self]:
        early, late = self.records[: (middle := len(self.records) // 2)], self.records[middle:]
        lines = sum(record.count(self.after.layout.newline) for record in early)
        return replace(self, records=early), replace(self, records=late, first=self.first + lines)


@dataclass(frozen=True)
class WholeFile:
    name: str
    after: Position
    path: Path
    # The watched folder. None for a pipe's content.
    found_in: str | None = None


Part = Lines | WholeFile


class Feed(Protocol):
    @property
    def has_ended(self) -> bool:
        """Nothing is left, and no more will come."""

    @property
    def is_open(self) -> bool:
        """More may come, so it is worth waiting for a larger batch."""

    def take(self) -> list[Part]:
        """The next batch, or nothing. It does not wait. What is not acknowledged is handed over again."""

    def acknowledge(self, store: Store, parts: list[Part]) -> None:
        """These are in the graph or the rejects."""

    def refuse(self, part: Part, error: InputError) -> None:
        """Nothing of this could be read. A feed that cannot go on without it raises the error."""

    def end(self) -> None:
        """Take no more input."""
