"""The records of a JSON file, one at a time and still as bytes: its lines, or the items of its array."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

import msgspec
import numpy as np

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.cells import without_surrogates

Record = TypeVar("Record")
# Some records, after their numbers.
Batch = tuple[Sequence[int], list[bytes]]

# An account archive and Flickr's default response wrap their JSON in JavaScript.
_PRELUDE = re.compile(rb"(?:\s*(?://|#).*\n)*\s*(?:window\.YTD\.[\w.]+\s*=|jsonFlickrApi\(|```\w*)?\s*")
_OBJECT_LINE = re.compile(rb'^\{\s*".*\}[ \t]*$', re.MULTILINE)
_OPENS = re.compile(rb'\{\s*["}]|\[\s*(?:[{\]\[]|null|$)')
_STEP = bytes((letter in b"[{") - (letter in b"]}") & 0xFF for letter in range(256))
_IS_MARK = bytes(letter in b'[]{},"' for letter in range(256))
_OPENERS_ONLY = bytes.maketrans(b"{", b"["), bytes(set(range(256)) - set(b"[{\n"))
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
    """Where the array starts, if the file is one object with an array of objects under the pattern `key`."""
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
        return chain.from_iterable(zip(*batch, strict=True) for batch in self.batches(size))

    def batches(self, size: int) -> Iterator[Batch]:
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

    def _each_line(self, size: int) -> Iterator[Batch]:
        rest, first = [b""], 1
        for text in self._buffers(size, rest):
            lines = text.split(b"\n")
            rest[:] = [lines.pop()]
            yield self._filled(
                lines, first, may_be_deep=b"[" * limits.NESTING in text.translate(*_OPENERS_ONLY)
            )
            first += len(lines)
        yield self._filled(rest, first, may_be_deep=True)

    def _filled(self, lines: list[bytes], first: int, *, may_be_deep: bool) -> Batch:
        numbers: Sequence[int] = range(first, first + len(lines))
        if not all(lines) or any(map(bytes.isspace, lines)):
            numbers = [number for number, line in enumerate(lines, first) if line.strip()]
        if may_be_deep or max(map(len, lines), default=0) > limits.RECORD_BYTES:
            for number in numbers:
                self._check(number, lines[number - first])
        return numbers, lines if len(numbers) == len(lines) else [lines[number - first] for number in numbers]

    def _check(self, number: int, line: bytes) -> None:
        if line.count(b"{") + line.count(b"[") > limits.NESTING or len(line) > limits.RECORD_BYTES:
            place = f"{self._source.name}, line {number}"
            limits.check_record(place, len(line))
            limits.check_nesting(place, _structure(line, 0)[2].max(initial=0))

    def _each_value(self, size: int) -> Iterator[Batch]:
        in_array = self._array_at is not None or self._source.head.startswith(b"[", _start(self._source))
        rest, depth, first = [b""], 0, 1
        buffers = self._buffers(size, rest)
        for text in buffers:
            positions, marks, depths = _structure(text, depth)
            limits.check_nesting(f"A record in {self._source.name}", depths.max(initial=0))
            cuts = (depths == 0) & (marks != ord(","))
            if in_array:
                cuts |= (depths == 1) & ((marks == ord(",")) | (marks == ord("[")))
            ends = np.flatnonzero(depths[cuts] == 0)
            finished = self._array_at is not None and len(ends) > 0
            at = np.flatnonzero(cuts)[: ends[0] + 1 if finished else None]
            starts = [0, *(positions[at] + 1).tolist()]
            stops = (positions[at] + (marks[at] == ord("}"))).tolist()
            values = [text[start:stop] for start, stop in zip(starts, stops, strict=False)]
            # A value with two brackets in it cannot be blank, which spares most batches the test.
            if np.diff(at, prepend=-1).min(initial=3) < 3:
                values = [value for value in values if value.strip(b", \t\n")]
            limits.check_record(f"A record in {self._source.name}", max(map(len, values), default=0))
            yield (
                range(first, first + len(values)),
                values if in_array else [one.lstrip(b", \t\n") for one in values],
            )
            rest[:] = [text[starts[-1] :]]
            if finished:
                self._check_after_array(next(buffers, rest[0]))
                return
            first, depth = first + len(values), int(depths[at[-1]]) if len(at) else depth
        if rest[0].strip(b"`);, \t\n"):
            yield [first], [rest[0].strip()]
        elif depth:
            self._source.cut_short = True

    def _check_after_array(self, text: bytes) -> None:
        positions, _, depths = _structure(text, 1)
        inside = set(positions[depths == 2].tolist())
        another_list = any(found.start() in inside for found in re.finditer(rb"\[\s*\{", text))
        if another_list or (depths[:-1] == 0).any():
            raise InputError(
                f"{self._source.name} holds more than one list of records. Save each in a file of its own."
            )


def _structure(text: bytes, depth: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The brackets and commas outside strings: their positions, themselves, and the depth after each."""
    letters = np.frombuffer(text, np.uint8)
    is_mark = np.frombuffer(bytearray(text).translate(_IS_MARK), np.bool_)
    if b"\\" in text:
        is_mark[_escaped_quotes(letters)] = False
    positions = np.flatnonzero(is_mark)
    marks = letters[positions]
    quotes = marks == ord('"')
    outside = np.flatnonzero(~(np.logical_xor.accumulate(quotes) | quotes))
    marks = marks[outside]
    steps = np.frombuffer(marks.tobytes().translate(_STEP), np.int8)
    return positions[outside], marks, depth + np.cumsum(steps, dtype=np.int32)


def _escaped_quotes(letters: np.ndarray) -> np.ndarray:
    """The positions of the quotes that follow an odd number of backslashes."""
    slashes = np.flatnonzero(letters == ord("\\"))
    run_starts = np.maximum.accumulate(np.where(np.diff(slashes, prepend=-2) > 1, slashes, 0))
    escaped = slashes[(slashes - run_starts) % 2 == 0] + 1
    return escaped[letters.take(escaped, mode="clip") == ord('"')]


def decode(raw: bytes | msgspec.Raw, decoder: "msgspec.json.Decoder[Record]") -> Record:
    """Raises ValueError. Collectors write NaN and lone surrogates, which only Python's parser takes."""
    try:
        return decoder.decode(raw)
    except msgspec.ValidationError:
        raise
    except (msgspec.DecodeError, UnicodeDecodeError):
        text = bytes(raw).decode("utf-8", "surrogatepass").rstrip(", ")
        value = json.loads(text, strict=False, parse_constant=lambda _: None)
        return decoder.decode(without_surrogates(json.dumps(value, ensure_ascii=False)))


def decoded(
    records: Iterable[tuple[int, bytes]], decoder: "msgspec.json.Decoder[Record]", sink: Sink
) -> Iterator[Record]:
    """Each record that fits the decoder's type. The others are rejected."""
    for number, raw in records:
        sink.at(number, len(raw))
        try:
            yield decode(raw, decoder)
        except ValueError as error:
            # In an array nothing tells where records end after a lost quote or bracket, unless none follow.
            is_broken = not isinstance(error, msgspec.ValidationError | UnicodeDecodeError)
            if sink.unit == "record" and is_broken and not _is_cut_off(raw):
                raise InputError(
                    f"{sink.place}: {why_undecodable(error)}. Correct it, or export it again."
                ) from None
            sink.reject(why_undecodable(error), raw)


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
