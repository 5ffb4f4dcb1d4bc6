"""The records of a JSON file, one at a time and still as bytes: its lines, or the items of its array."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeVar

import msgspec
import numpy as np

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.cells import without_surrogates

Record = TypeVar("Record")

# An account archive and Flickr's default response wrap their JSON in JavaScript.
_PRELUDE = re.compile(rb"\s*(?:window\.YTD\.[\w.]+\s*=|jsonFlickrApi\(|```\w*)?\s*")
_OBJECT_LINE = re.compile(rb'^\{\s*".*\}[ \t]*$', re.MULTILINE)
_OPENS = re.compile(rb'\{\s*["}]|\[\s*(?:[{\]\[]|null|$)')
_STEP = bytes((letter in b"[{") - (letter in b"]}") & 0xFF for letter in range(256))
_IS_MARK = bytes(letter in b'[]{},"' for letter in range(256))
ANY = msgspec.json.Decoder()


def recognises(source: Source) -> bool:
    start = _start(source)
    return bool(_OPENS.match(source.head, start)) or _has_object_lines(source.head[start:], within=2)


def _start(source: Source) -> int:
    return len(_PRELUDE.findall(source.head[:1000])[0])


def _has_object_lines(head: bytes, within: int) -> bool:
    return any(_OBJECT_LINE.match(line) for line in head.split(b"\n", within)[:within])


def is_lines(source: Source) -> bool:
    head = source.head[_start(source) :]
    return not head.startswith(b"[") and _has_object_lines(
        head, within=1 if re.match(rb".*[{\[,]\s*\n", head) else 5
    )


def array_under(source: Source, key: bytes) -> int | None:
    """Where an array of objects starts, if the file is one object with such an array under `key`, a pattern."""
    head = source.head
    if not head.startswith(b"{", _start(source)):
        return None
    for found in islice(re.finditer(rb'"(?:%b)"\s*:\s*(\[)\s*[{\]]' % key, head), 100):
        _, _, depths = _structure(head[: found.start()], 0)
        if len(depths) and depths[-1] == 1 and depths.min() > 0:
            return found.start(1)
    return None


class Records:
    """Yields (number, bytes). `unit` says what the number counts."""

    def __init__(self, source: Source, array_at: int | None = None) -> None:
        self._source, self._array_at = source, array_at
        self._lines = array_at is None and is_lines(source)
        self.unit = "line" if self._lines else "record"

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        return self._each(limits.CHUNK_BYTES)

    def sample(self, count: int = 200) -> list[Any]:
        """The first records that can be parsed."""
        values, size = [], 0
        for _, raw in islice(self._each(2**16), count):
            try:
                values.append(decode(raw, ANY))
            except ValueError:
                continue
            if (size := size + len(raw)) > 2**18 and len(values) > 2:
                break
        return values

    def _each(self, size: int) -> Iterator[tuple[int, bytes]]:
        return self._each_line(size) if self._lines else self._each_value(size)

    def _buffers(self, size: int, rest: list[bytes]) -> Iterator[bytes]:
        """Text to split, starting with `rest`, where the caller leaves what it could not finish."""
        skip = _start(self._source) if self._array_at is None else self._array_at
        skip *= not self._lines
        gathered = 0
        for chunk in self._source.chunks(size):
            rest.append(chunk[skip:])
            skip, gathered = max(0, skip - len(chunk)), gathered + len(chunk)
            # Waiting for as much again keeps a long record from being scanned over and over.
            if gathered >= min(len(rest[0]), limits.RECORD_BYTES // 4):
                yield b"".join(rest)
                gathered = 0
                limits.check_record(f"A record in {self._source.name}", len(rest[0]))
        if len(rest) > 1:
            yield b"".join(rest)

    def _each_line(self, size: int) -> Iterator[tuple[int, bytes]]:
        rest, number = [b""], 0
        for text in self._buffers(size, rest):
            *lines, last = text.split(b"\n")
            rest[:] = [last]
            for number, line in enumerate(lines, number + 1):  # noqa: B020
                if len(line) > limits.NESTING:
                    self._check(number, line)
                if line and not line.isspace():
                    yield number, line
        if rest[0].strip():
            self._check(number + 1, rest[0])
            yield number + 1, rest[0]

    def _check(self, number: int, line: bytes) -> None:
        if line.count(b"{") + line.count(b"[") > limits.NESTING or len(line) > limits.RECORD_BYTES:
            place = f"{self._source.name}, line {number}"
            limits.check_record(place, len(line))
            limits.check_nesting(place, _structure(line, 0)[2].max(initial=0))

    def _each_value(self, size: int) -> Iterator[tuple[int, bytes]]:
        in_array = self._array_at is not None or self._source.head.startswith(b"[", _start(self._source))
        rest, depth, number = [b""], 0, 0
        for text in self._buffers(size, rest):
            positions, marks, depths = _structure(text, depth)
            limits.check_nesting(f"A record in {self._source.name}", depths.max(initial=0))
            cuts = (depths == 0) & (marks != ord(","))
            if in_array:
                cuts |= (depths == 1) & ((marks == ord(",")) | (marks == ord("[")))
            start = 0
            for position, depth in zip(positions[cuts].tolist(), depths[cuts].tolist(), strict=True):
                value = text[start : position + (text[position] == ord("}"))].strip(b", \t\n")
                start = position + 1
                if value:
                    number += 1
                    limits.check_record(f"A record in {self._source.name}", len(value))
                    yield number, value
                if depth == 0 and self._array_at is not None:
                    return
            rest[:] = [text[start:]]
        if rest[0].strip(b"`);, \t\n"):
            yield number + 1, rest[0].strip()
        elif depth:
            self._source.cut_short = True


def _structure(text: bytes, depth: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The brackets and commas outside strings: their positions, themselves, and the depth after each."""
    if b"\\" in text:
        text = text.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    positions = np.flatnonzero(np.frombuffer(text.translate(_IS_MARK), np.bool_))
    marks = np.frombuffer(text, np.uint8)[positions]
    quotes = marks == ord('"')
    outside = np.flatnonzero(~(np.logical_xor.accumulate(quotes) | quotes))
    marks = marks[outside]
    steps = np.frombuffer(marks.tobytes().translate(_STEP), np.int8)
    return positions[outside], marks, depth + np.cumsum(steps, dtype=np.int32)


def decode(raw: bytes | msgspec.Raw, decoder: "msgspec.json.Decoder[Record]") -> Record:
    """Raises ValueError. Collectors write NaN, lone surrogates and raw tabs, which only Python's parser takes."""
    try:
        return decoder.decode(raw)
    except msgspec.ValidationError:
        raise
    except (msgspec.DecodeError, UnicodeDecodeError):
        value = json.loads(
            bytes(raw).decode("utf-8", "surrogatepass"), strict=False, parse_constant=lambda _: None
        )
        return decoder.decode(without_surrogates(json.dumps(value, ensure_ascii=False)))


def decoded(records: Records, decoder: "msgspec.json.Decoder[Record]", sink: Sink) -> Iterator[Record]:
    """Each record that fits the decoder's type. The others are rejected."""
    broken: str | None = None
    for number, raw in records:
        if broken:
            raise InputError(broken)
        sink.at(number, len(raw))
        try:
            yield decode(raw, decoder)
        except ValueError as error:
            sink.reject(why_undecodable(error), raw)
            if records.unit == "record" and not isinstance(error, msgspec.ValidationError):
                # Past a lost quote or bracket nothing tells where records end, so only a cut-off end is safe.
                broken = f"{sink.place}: {why_undecodable(error)}. Correct it, or export the file again."
                if not _is_cut_off(raw):
                    raise InputError(broken) from None


def _is_cut_off(raw: bytes) -> bool:
    try:
        msgspec.json.decode(raw, type=msgspec.Raw)
    except ValueError as error:
        return "truncated" in str(error)
    return False


def why_undecodable(error: ValueError) -> str:
    if isinstance(error, UnicodeDecodeError):
        return "it is not UTF-8 text"
    if isinstance(error, msgspec.ValidationError):
        return f"it is not in this file's format ({error})"
    return f"it is cut off or is not valid JSON ({error})"
