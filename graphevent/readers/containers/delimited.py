"""CSV and TSV, as people save or type them. Python's csv module parses; a line it refuses is read alone."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from operator import itemgetter

import polars as pl

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.columns import distinct, header_rank
from graphevent.readers.containers.table import HEADER_WITHIN, ROW, Table, in_pieces
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError, Source

# How far a quoted field may run over line ends before its quote counts as a bare one.
_LOOKAHEAD = 2 * limits.FIELD_BYTES
# Twitter's older archive writes this last column once for each link of a tweet.
_REPEATED = "expanded_urls"
_UNDECODED = re.compile("[\udc80-\udcff]")

csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
strict_reader = partial(csv.reader, skipinitialspace=True, strict=True)


def find_header(source: Source, mapping: Mapping[str, str]) -> tuple[int, str, list[str]]:
    """Its line from 0, its separator and its cells."""
    lines = source.head.decode("utf-8", "replace").split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    candidates = (
        (number, mark, next(strict_reader([line], delimiter=mark, strict=False)))
        for number, line in enumerate(lines)
        for mark in ",\t;|"
        if mark in line or mark == ","
    )
    return max(candidates, key=lambda one: header_rank(one[2], mapping))


def open_table(source: Source, mapping: Mapping[str, str], *, header_optional: bool = False) -> Table:
    number, separator, header = find_header(source, mapping)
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

    def pieces(wanted: Sequence[str], sink: Sink) -> Iterator[pl.DataFrame]:
        rows = map(itemgetter(*map(columns.index, wanted), 0), _rows(source, columns, separator, skip, sink))
        return (one.select(ROW, pl.exclude(ROW).replace("", None)) for one in in_pieces(rows, wanted, sink))

    return Table(source.name, "line", columns, pieces)


def _rows(source: Source, columns: list[str], separator: str, skip: int, sink: Sink) -> Iterator[list[str]]:
    texts = (
        io.TextIOWrapper(io.BytesIO(part), "utf-8", "surrogateescape", "\n") for part in source.parts(b"\n")
    )
    fresh, width, number, reread = islice(chain.from_iterable(texts), skip, None), len(columns), skip + 1, 0
    padding = re.compile(rf'^((?:[^"]|"")*+") +(?=[{separator}\n])')
    # The lines of the row being read, and those that were handed back, last first.
    taken: list[str] = []
    again: list[str] = []

    def lines(size: int = 0) -> Iterator[str]:
        while (not taken or size < _LOOKAHEAD) and (line := again.pop() if again else next(fresh, "")):
            size = len(line) + size * bool(taken)
            taken.append(line)
            yield line

    reader = strict_reader(lines(), delimiter=separator)
    while True:
        taken.clear()
        try:
            cells, is_open = next(reader), False
        except StopIteration:
            return
        except csv.Error as error:
            reader, cells, is_open = (
                strict_reader(lines(), delimiter=separator),
                [],
                "end of data" in str(error),
            )
            if len(taken) > 1 and (last := padding.sub(r"\1", taken[-1])) != taken[-1]:
                again += [last, *taken[-2::-1]]
                continue
        # Whole lines of a TSV file that happen to open and close a quote are still separate rows.
        is_joined = taken[1:] and separator == "\t" and {taken[n].count("\t") for n in (0, -1)} == {width - 1}
        if is_joined or (len(cells) != width and len(cells := _fitted(cells, columns)) != width):
            again += taken[:0:-1]
            reread, taken[1:] = reread + len(taken), []
            if reread > 20 * (number + len(again)):
                raise InputError(f"{source.name}, line {number}: the quotes do not pair. Correct them.")
            cells = _alone(taken[0].rstrip("\n"), columns, separator)
        sink.at(number, len(text := "".join(taken)))
        number += len(taken)
        if not cells[0].strip() and not "".join(cells).strip():
            continue
        if not text.isascii() and _UNDECODED.search(text):
            sink.reject(f"it is not {source.encoding} text (--encoding names another encoding)", text)
        elif is_open and not text.endswith("\n") and cells[-1].startswith('"'):
            sink.reject("it is cut off inside a quoted field", text)
        elif source.cut_short and not text.endswith("\n"):
            sink.reject("the file is cut off here", text)
        elif len(cells) != width:
            sink.reject(f"it has {len(cells)} fields where the header has {width}", text)
        else:
            yield cells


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
