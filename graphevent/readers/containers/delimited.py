"""CSV and TSV, as people save or type them.

polars parses only well-quoted text: one bare quote makes it join or drop rows. So runs of well-formed records
are passed to it as they are, and each other record is mended or rejected first.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

import polars as pl

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.columns import distinct
from graphevent.readers.containers.table import HEADER_WITHIN, ROW, Table, header_rank, without_empty_rows
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError, Source
from graphevent.readers.values.cells import without_surrogates

_SEPARATORS = (b",", b"\t", b";", b"|")
_QUOTED = rb'"[^"]*+(?:""[^"]*+)*"'
# How far a quoted field may run over line ends before its quote counts as a bare one.
_LOOKAHEAD = 2 * limits.FIELD_BYTES
_NOT_UTF8 = "it is not UTF-8 text"
_UNDECODABLE = "\uffff"


def open_table(source: Source, mapping: Mapping[str, str], *, header_optional: bool = False) -> Table:
    lines = source.head.split(b"\n", HEADER_WITHIN)[:HEADER_WITHIN]
    best, skip, separator, header = (-1, False), 0, b",", [""]
    for number, line in enumerate(lines):
        for mark in (mark for mark in _SEPARATORS if mark in line or mark == b","):
            cells = [cell.decode("utf-8", "replace") for cell in _cells(line + b"\n", 0, mark)[0]]
            if (rank := header_rank(cells, mapping)) > best:
                best, skip, separator, header = rank, number + 1, mark, cells
    limits.check_columns(source.name, len(header))
    if len(header) < 2:
        # An endless line is refused as such.
        next(_buffers(source, 0), None)
        raise NoPostsError(source.name, "is not a table with a header, nor an export in a known format.")
    if header_optional and not best[0]:
        return headless(source, [""] * len(header), separator, skip - 1)
    return headless(source, header, separator, skip)


def headless(source: Source, header: Sequence[str], separator: bytes, skip: int = 0) -> Table:
    columns = distinct(header)
    return Table(source.name, "line", columns, partial(_pieces, source, columns, separator, skip))


@cache
def _any_field(separator: bytes) -> re.Pattern[bytes]:
    """A quoted field; one whose inner quotes are not doubled; or a bare one."""
    mark = re.escape(separator)
    ends = rb" *+(?=[%b\n])" % mark
    return re.compile(rb' *+(?:(%b)%b|("[^\n]{0,2000}?")%b)|([^%b\n]*+)' % (_QUOTED, ends, ends, mark))


def _cells(text: bytes, start: int, separator: bytes) -> tuple[list[bytes], int]:
    """The record at `start`, forgiving bare quotes and spaces around quotes; and where it ends."""
    cells: list[bytes] = []
    field, position, stop = (
        _any_field(separator),
        start,
        max(start + _LOOKAHEAD, text.index(b"\n", start) + 1),
    )
    while len(cells) <= limits.COLUMNS and (found := field.match(text, position, stop)):
        quoted, loosely_quoted, bare = found.groups()
        if bare is not None:
            cells.append(bare)
        else:
            cells.append(
                quoted[1:-1].replace(b'""', b'"') if quoted else loosely_quoted[1:-1].replace(b'\\"', b'"')
            )
        position = found.end() + 1
        if position >= stop or text[position - 1] == ord("\n"):
            break
    return cells, min(position, len(text))


def _buffers(source: Source, skip: int) -> Iterator[bytes]:
    """Whole lines, without the first `skip`. The last buffer lacks its line end if the file does."""
    rest = b""
    for chunk in source.chunks():
        first_end = chunk.find(b"\n")
        limits.check_record(
            f"A line of {source.name}", len(rest) + (len(chunk) if first_end < 0 else first_end)
        )
        lines, end, rest = (rest + chunk).rpartition(b"\n")
        lines += end
        while skip and lines:
            lines, skip = lines.partition(b"\n")[2], skip - 1
        if lines:
            yield lines
    if rest and not skip:
        yield rest


class _Mender:
    """Rewrites text as well-formed CSV with as many lines, so that rows keep their line numbers."""

    def __init__(self, separator: bytes, width: int, line: int, sink: Sink) -> None:
        self._separator, self._width, self._sink, self.line = separator, width, sink, line
        mark = re.escape(separator)
        # In a TSV file, a quoted field with a tab is more often two bare quotes on different lines.
        quoted = _QUOTED.replace(b'[^"]', b'[^"\t]') if separator == b"\t" else _QUOTED
        field = rb'(?>%b|[^"%b\n]*+)' % (quoted, mark)
        self._run = re.compile(rb"(?>(?:%b%b){%d}%b\n){1,1000}" % (field, mark, width - 1, field))
        self._blank = separator * (width - 1) + b"\n"
        self._not_marks = bytes(set(range(256)) - set(self._blank))

    def mend(self, text: bytes, *, is_last: bool) -> tuple[bytes, bytes]:
        """The mended records, and the tail that must wait for more text."""
        unterminated = text[-1:] not in b"\n"
        text += b"\n" * unterminated
        if b'"' not in text:
            marks = text.translate(None, self._not_marks)
            if marks == self._blank * (count := len(marks) // self._width):
                self.line += count
                return text, b""
        parts, position = [], 0
        while position < len(text):
            if run := self._run.match(text, position):
                part, end = run[0], run.end()
            elif not is_last and position > len(text) - _LOOKAHEAD:
                break
            else:
                part, end = self._mend_one(text, position, unterminated)
            parts.append(part)
            self.line += text.count(b"\n", position, end)
            position = end
        return b"".join(parts), text[position:]

    def _mend_one(self, text: bytes, start: int, unterminated: bool) -> tuple[bytes, int]:
        line_end = text.index(b"\n", start) + 1
        line = text[start : line_end - 1]
        if not line.replace(self._separator, b"").strip():
            return self._blank, line_end
        cells, end = _cells(text, start, self._separator)
        # Two whole lines of a TSV file that happen to start and end a text with a quote are still two rows.
        tabs = {one.count(b"\t") + 1 for one in text[start : end - 1].split(b"\n")}
        tsv_line = self._separator == b"\t" and end > line_end and tabs == {self._width}
        if not tsv_line and len(cells) > self._width and not b"".join(cells[self._width :]).strip():
            cells = cells[: self._width] if len(cells) <= limits.COLUMNS else cells
        count = len(cells)
        if tsv_line or count != self._width:
            cells, end = self._around_outer_quotes(line), line_end
        cut_off = (
            unterminated and end == len(text) and cells[-1].startswith(b'"') and cells[-1].count(b'"') % 2
        )
        if len(cells) == self._width and not cut_off:
            return self._separator.join(b'"%b"' % cell.replace(b'"', b'""') for cell in cells) + b"\n", end
        self._sink.row = self.line
        counts = f"it has {count} fields where the header has {self._width}"
        self._sink.reject("it is cut off inside a quoted field" if cut_off else counts, line)
        return self._blank, line_end

    def _around_outer_quotes(self, line: bytes) -> list[bytes]:
        """The line split at every separator or, if that is too many, with one field in its outer quotes."""
        cells = line.split(self._separator, limits.COLUMNS)
        before, _, rest = line.partition(self._separator + b'"')
        inner, closing, after = (rest + self._separator).rpartition(b'"' + self._separator)
        if len(cells) <= self._width or not closing or b'"' + self._separator + b'"' in inner:
            return cells
        return [*before.split(self._separator), inner, *after.split(self._separator)[:-1]]


def _pieces(
    source: Source, columns: list[str], separator: bytes, skip: int, wanted: Sequence[str], sink: Sink
) -> Iterator[pl.DataFrame]:
    mender, tail, total, undecodable = _Mender(separator, len(columns), skip + 1, sink), b"", 0, []
    buffers = _buffers(source, skip)
    upcoming = next(buffers, None)
    while upcoming is not None:
        text, upcoming, first_line = tail + upcoming, next(buffers, None), mender.line
        lost = b""
        if upcoming is None and source.cut_short:
            text, end, lost = text.rpartition(b"\n")
            text += end
        mended, tail = mender.mend(text, is_last=upcoming is None)
        if lost:
            sink.row = mender.line
            sink.reject("the file is cut off here", lost)
        if not mended:
            continue
        mended, has_bad_bytes = _as_utf8(mended)
        rows = without_empty_rows(_parsed(mended, columns, separator, first_line, mender.line))
        total += rows.height
        if has_bad_bytes:
            bad = rows.select(
                pl.any_horizontal(pl.exclude(ROW).str.contains(_UNDECODABLE)).fill_null(False)
            ).to_series()
            for *cells, sink.row in rows.filter(bad).iter_rows():
                undecodable.append(sink.row)
                sink.reject(_NOT_UTF8, separator.decode().join(cell or "" for cell in cells))
            rows = rows.filter(~bad)
        yield rows.select(pl.col(ROW), *(rows[name] for name in wanted))
    # Damage hits a row or two, often the cut-off last one. Another encoding hits every row with an accent.
    if len(undecodable) > total / 100 and (len(undecodable) > 1 or undecodable[0] < mender.line - 1):
        raise InputError(
            f"{source.name}, line {undecodable[0]}: {_NOT_UTF8}. Save the file with the UTF-8 encoding "
            '("CSV UTF-8" in Excel).'
        )


def _as_utf8(text: bytes) -> tuple[bytes, bool]:
    """Valid UTF-8, and whether any bytes other than lone surrogates had to be marked as undecodable."""
    if text.isascii():
        return text, False
    try:
        text.decode()
    except UnicodeDecodeError:
        text = re.sub(rb"(?:\xed[\xa0-\xbf][\x80-\xbf])+", _paired, text)
        marked, count = re.subn("[\udc80-\udcff]", _UNDECODABLE, text.decode("utf-8", "surrogateescape"))
        return marked.encode(), count > 0
    return text, False


def _paired(surrogates: re.Match[bytes]) -> bytes:
    return without_surrogates(surrogates[0].decode("utf-8", "surrogatepass")).encode()


def _parsed(
    text: bytes, columns: list[str], separator: bytes, first_line: int, next_line: int
) -> pl.DataFrame:
    # A header of our own keeps polars from taking a leading byte-order mark or magic number for its own.
    header = separator.join(b"%d" % number for number in range(len(columns))) + b"\n"
    rows = pl.read_csv(header + text, separator=separator.decode(), infer_schema=False)
    line = first_line + pl.int_range(pl.len())
    if rows.height != next_line - first_line:
        breaks = pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True))
        line += breaks.cum_sum() - breaks
    rows = rows.with_columns(line.alias(ROW))
    rows.columns = [*columns, ROW]
    return rows
