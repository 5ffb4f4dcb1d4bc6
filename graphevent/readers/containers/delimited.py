"""CSV and TSV, as people save or type them. Python's csv module parses; a line it refuses is read alone."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from operator import itemgetter

import polars as pl

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.columns import distinct
from graphevent.readers.containers.table import HEADER_WITHIN, ROW, Table, header_rank
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError, Source

# How far a quoted field may run over line ends before its quote counts as a bare one.
_LOOKAHEAD = 2 * limits.FIELD_BYTES
# Twitter's older archive writes this last column once for each link of a tweet.
_REPEATED = "expanded_urls"

csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
_reader = partial(csv.reader, skipinitialspace=True, strict=True)


def open_table(source: Source, mapping: Mapping[str, str], *, header_optional: bool = False) -> Table:
    lines = source.head.decode("utf-8", "replace").split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    candidates = (
        (number, mark, next(_reader([line], delimiter=mark, strict=False)))
        for number, line in enumerate(lines)
        for mark in ",\t;|"
        if mark in line or mark == ","
    )
    number, separator, header = max(candidates, key=lambda one: header_rank(one[2], mapping))
    limits.check_columns(source.name, len(header))
    if len(header) < 2:
        # An endless line is refused as such.
        next(source.parts(b"\n"))
        raise NoPostsError(source.name, "is not a table with a header, nor an export in a known format.")
    if header_optional and not header_rank(header, mapping)[0]:
        return headless(source, [""] * len(header), separator, number)
    return headless(source, header, separator, number + 1)


def headless(source: Source, header: Sequence[str], separator: str, skip: int = 0) -> Table:
    columns = distinct(header)
    return Table(source.name, "line", columns, partial(_pieces, source, columns, separator, skip))


def _pieces(
    source: Source, columns: list[str], separator: str, skip: int, wanted: Sequence[str], sink: Sink
) -> Iterator[pl.DataFrame]:
    pick, width = itemgetter(*map(columns.index, wanted), 0), len(columns)
    padding = re.compile(rf'^((?:[^"]|"")*+") +(?=[{separator}\n])')
    lines: list[str] = []
    first, at, reread = 1, skip, 0
    for part in source.parts(b"\n"):
        text, is_last = part.decode("utf-8", "surrogateescape"), not part.endswith(b"\n")
        is_damaged = not _is_text(*lines, text)
        lines += io.StringIO(text, newline="\n")
        rows, numbers = [], []
        while at < len(lines):
            reader, start = _reader(map(lines.__getitem__, range(at, len(lines))), delimiter=separator), at
            cells, is_open = [], False
            try:
                for cells in reader:
                    end = start + reader.line_num
                    # Whole lines of a TSV file that happen to open and close a quote are still separate rows.
                    is_joined = separator == "\t" and end > at + 1 and _are_whole(lines[at:end], width)
                    if len(cells) != width or is_joined or is_last or (is_damaged and not _is_text(*cells)):
                        break
                    if cells[0].strip() or "".join(cells).strip():
                        rows.append(pick(cells))
                        numbers.append(first + at)
                    at = end
                else:
                    break
                cells = [] if is_joined else _fitted(cells, columns)
            except csv.Error as error:
                cells, is_open = [], "end of data" in str(error)
            end = start + reader.line_num
            if is_open and not is_last and sum(map(len, lines[at:])) < _LOOKAHEAD:
                break
            if not cells and end > at + 1 and (last := padding.sub(r"\1", lines[end - 1])) != lines[end - 1]:
                lines[end - 1] = last
                continue
            if len(cells) != width:
                reread, end = reread + end - at, at + 1
                cells = _alone(lines[at].rstrip("\n"), columns, separator)
            if reread > 20 * (first + len(lines)):
                raise InputError(f"{source.name}, line {first + at}: the quotes do not pair. Correct them.")
            fault = len(cells) != width and f"it has {len(cells)} fields where the header has {width}"
            is_open = is_open and cells[-1].startswith('"')
            if not lines[end - 1].endswith("\n") and (is_open or source.cut_short):
                fault = "it is cut off inside a quoted field" if is_open else "the file is cut off here"
            if not _is_text(*cells):
                fault = f"it is not {source.encoding} text (--encoding names another encoding)"
            if "".join(cells).strip() and fault:
                sink.row = first + at
                sink.reject(fault, "".join(lines[at:end]).rstrip("\n").encode("utf-8", "replace"))
            elif "".join(cells).strip():
                rows.append(pick(cells))
                numbers.append(first + at)
            at = end
        done = min(at, len(lines))
        lines, first, at = lines[done:], first + done, at - done
        if rows:
            values = zip(wanted, zip(*rows, strict=True), strict=False)
            piece = pl.DataFrame({name: pl.Series(cells, dtype=pl.String) for name, cells in values})
            yield piece.select(pl.Series(ROW, numbers), pl.all().replace("", None))


def _is_text(*texts: str) -> bool:
    with suppress(UnicodeEncodeError):
        return "".join(texts).encode() is not None
    return False


def _are_whole(lines: list[str], width: int) -> bool:
    return lines[0].count("\t") == lines[-1].count("\t") == width - 1


def _fitted(cells: list[str], columns: list[str]) -> list[str]:
    width = len(columns)
    if columns[-1] == _REPEATED and len(cells) >= width - 1:
        return [*cells[: width - 1], " ".join(cells[width - 1 :])]
    return cells if "".join(cells[width:]).strip() else cells[:width]


def _alone(line: str, columns: list[str], separator: str) -> list[str]:
    """A line with bare quotes. A quoted field ends at its first possible quote, at its last, or is none."""
    mark, readings = re.escape(separator), []
    for inner in (".{0,5000}?", ".{0,5000}", "(?!)"):
        found = re.finditer(rf'(?:^|{mark})(?: *+"({inner})" *+(?={mark}|$)|([^{mark}]*))', line[:_LOOKAHEAD])
        cells = [one[2] or re.sub(r'["\\]"', '"', one[1] or "") for one in islice(found, limits.COLUMNS + 1)]
        readings.append(_fitted(cells, columns))
    return next((cells for cells in readings if len(cells) == len(columns)), readings[0])
