"""Whether a file can be read line by line, and where its whole records end."""

import codecs
import csv
import io
import re
import zlib
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Literal

from graphevent.errors import InputError
from graphevent.readers.containers import delimited, json_values, tables
from graphevent.readers.following.parts import BATCH_BYTES, BATCH_LINES, BYTES, Layout, Lines, Position
from graphevent.readers.formats.mastodon import SERVER_SENT
from graphevent.readers.inputs import ZIP_MAGIC
from graphevent.readers.recognition import PLATFORM_FORMATS
from graphevent.readers.source import HEAD_BYTES, Source, is_compressed

WHOLE: Literal["whole"] = "whole"
ENDING_BYTES = 1024
# What to do with a last record that has no line end: leave it, take it if nothing seems to lack, or take it.
Last = Literal["leave", "if complete", "take"]


def next_lines(
    name: str,
    read: Callable[[int, int], bytes],
    position: Position,
    mapping: Mapping[str, str],
    last: Last,
    found_in: str | None = None,
) -> Lines | Literal["whole"] | None:
    """The records after `position`; or WHOLE, for no line format; or None, if there is none yet.

    `read` is given an offset and a size. The new position lies before a record that has no line end, so
    that one is read again if the file goes on.
    """
    data, layout, skipped = read(position.offset, BATCH_BYTES), position.layout, 0
    if not position.offset:
        found = _layout(name, data, mapping, found_in)
        if found is None or found == WHOLE:
            return found
        layout, skipped = found
    lines, rest = _split(data, layout)
    is_full = len(data) == BATCH_BYTES or len(lines) > BATCH_LINES + skipped
    if is_full:
        # Enough to get past a quote that never closes.
        lines, rest = lines[: BATCH_LINES + skipped] or [rest], ""
    above, lines = lines[:skipped], lines[skipped:]
    records = _records(lines, layout, is_all=False) or (
        _records(lines, layout, is_all=True) if is_full else []
    )
    done = "".join([*above, *records])
    unended = "".join(lines)[sum(map(len, records)) :] + rest
    is_last = not is_full and not unended
    if unended and not is_full and last != "leave" and (last == "take" or _is_complete(unended, layout)):
        records, is_last = [*records, unended], True
    # With no row under it, what looks like a header may be a title.
    if not records or (skipped and "".join(records).isspace()):
        return None
    used = done.encode(layout.codec, "surrogatepass")
    offset = position.offset + len(used)
    after = replace(
        position,
        offset=offset,
        lines=position.lines + done.count(layout.newline),
        layout=layout,
        learned=deepcopy(position.learned),
        checksum=zlib.crc32(used, position.checksum),
        ending=ending(read, offset),
        seen=None,
    )
    return Lines(name, after, records, position.lines + skipped + 1, is_last)


def ending(read: Callable[[int, int], bytes], offset: int) -> int:
    size = min(offset, ENDING_BYTES)
    return zlib.crc32(read(offset - size, size))


def says_nothing(lines: Lines) -> bool:
    """Empty lines, or a stream's heartbeats."""
    marks = () if lines.after.layout.header else (":",)
    return all(record.isspace() or record.startswith(marks) for record in lines.records)


def _split(data: bytes, layout: Layout) -> tuple[list[str], str]:
    """The lines that have ended, and the rest."""
    text = codecs.getincrementaldecoder(layout.codec)("surrogatepass").decode(data)
    *lines, rest = text.split(layout.newline)
    return [line + layout.newline for line in lines], rest


def _layout(
    name: str, data: bytes, mapping: Mapping[str, str], found_in: str | None
) -> tuple[Layout, int] | Literal["whole"] | None:
    """With the number of lines before the first record."""
    if is_compressed(data) or data.startswith(ZIP_MAGIC):
        return WHOLE
    if (rest := data.lstrip()).startswith((b"{", b"event:", b":")):
        data = rest  # `forget` may have blanked the first lines.
    is_little = data.startswith(codecs.BOM_UTF16_LE) or (data[1:2] == b"\0" and data[:1] != b"\0")
    is_big = data.startswith((codecs.BOM_UTF16_BE, b"\0"))
    codec = "utf-16-le" if is_little else "utf-16-be" if is_big else BYTES
    newline = "\r" if b"\n" not in data and b"\r" in data[:-2] else "\n"
    layout = Layout(codec, newline)
    lines, _ = _split(data[: max(HEAD_BYTES, data.find(b"\n") + 2)], layout)
    if not (first := next((line.strip() for line in lines if line.strip()), None)):
        return WHOLE if len(data) == BATCH_BYTES else None
    head = "".join(lines).encode(codec, "surrogatepass")
    source = Source(name, len(head), lambda: io.BytesIO(head), found_in)
    try:
        if SERVER_SENT.match(source.head):
            return layout, 0
        if b"\0" in source.head[:100] or any(one.knows_file(source) for one in PLATFORM_FORMATS.values()):
            return WHOLE
        kind = tables.kind_of(source)
    except InputError:
        return WHOLE
    # A page of tweets is longer than what `kind_of` looks at.
    if kind == "jsonl" or (kind == "json" and re.fullmatch(r'(?s)\{\s*".*\}', first)):
        return layout, 0
    if kind not in ("csv", "tsv"):
        return WHOLE
    number, separator, _ = delimited.find_header(source, mapping)
    if number >= len(lines) or source.head.split(b"\n", number + 1)[number].count(b'"') % 2:
        return WHOLE
    return replace(layout, header=lines[number], separator=separator), number + 1


def _records(lines: list[str], layout: Layout, *, is_all: bool) -> list[str]:
    """Unless these are all the lines, a record that they leave open is left out."""
    if layout.separator:
        return _rows(lines, layout.separator, is_all)
    records: list[str] = []
    for line in lines:
        # Mastodon names an event on one line, and sends it on the next.
        if records and line.startswith("data:") and records[-1].startswith("event:"):
            records[-1] += line
        else:
            records.append(line)
    is_open = records and records[-1].startswith("event:") and records[-1] == lines[-1]
    return records[:-1] if is_open and not is_all else records


def _rows(lines: list[str], separator: str, is_all: bool) -> list[str]:
    """A quoted field may hold line ends. A line with bare quotes stands alone."""
    if not any('"' in line for line in lines):
        return lines
    rows, start = [], 0
    while start < len(lines):
        first = start
        padded = re.compile(rf'" +(?=[{separator}\r\n])')
        rest = (padded.sub('"', lines[number]).replace("\r", "") for number in range(first, len(lines)))
        reader = delimited.strict_reader(rest, delimiter=separator)
        try:
            for _ in reader:
                rows.append("".join(lines[start : first + reader.line_num]))
                start = first + reader.line_num
        except csv.Error as error:
            if "end of data" in str(error) and not is_all and not _are_rows(lines[start:], separator):
                break
            rows.append(lines[start])
            start += 1
    return rows


def _are_rows(lines: list[str], separator: str) -> bool:
    """Whether lines after an open quote are rows of their own, which shows that it is a bare one."""
    counts = [line.count(separator) for line in lines[:4]]
    return len(counts) == 4 and min(counts[1:]) >= counts[0] >= 2


def _is_complete(record: str, layout: Layout) -> bool:
    try:
        if layout.separator:
            rows = delimited.strict_reader([record], delimiter=layout.separator)
            return len(next(rows)) > layout.header.count(layout.separator)
        return bool(json_values.decode(record.removeprefix("\ufeff").encode(errors="replace")))
    except (csv.Error, ValueError, RecursionError):
        return False
