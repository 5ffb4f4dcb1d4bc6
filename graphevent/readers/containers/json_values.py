"""The records of a JSON file: its lines, or what ijson finds in its array or under one of its keys."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from operator import itemgetter
from typing import Any

import ijson
import msgspec
import numpy as np

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError, Source

# Some records, after their numbers.
Batch = tuple[Sequence[int], list[bytes]]

# An account archive and Flickr's default response wrap their JSON in JavaScript.
_PRELUDE = re.compile(rb"(?:\s*(?://|#).*\n)*\s*(?:window\.YTD\.[\w.]+\s*=|jsonFlickrApi\(|```\w*)?\s*")
_OBJECT_LINE = re.compile(rb'^\{\s*".*\}[ \t]*$', re.MULTILINE)
_OPENS = re.compile(rb'\{\s*["}]|\[\s*(?:[{\]\[]|null|$)')
# Collectors write these, though JSON forbids them: half an emoji, and NaN where a key's value is.
_ESCAPE = re.compile(rb"(?i)\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w))")
_NAN = re.compile(rb'"(?<!\\"):\s*+(?:\[[\s\d.,e+-]*+)?-?(?:NaN|Infinity)(?:[\s\d.,e+-]|NaN|Infinity)*+')
_LOOSE_END = re.compile(rb"^\s*+,(?=\s*+\])")
_NOT_MARKS = bytes(set(range(256)) - set(b'[]{}"\n'))
_STEP = bytes((letter in b"[{") - (letter in b"]}") & 0xFF for letter in range(256))
_PART_BYTES = 2**18
_ENCODER = msgspec.json.Encoder(decimal_format="number")
ANY, OBJECT = msgspec.json.Decoder(), msgspec.json.Decoder(dict[str, Any])


def recognises(source: Source) -> bool:
    start = _start(source.head)
    return bool(_OPENS.match(source.head, start)) or _has_object_lines(source.head[start:], within=2)


def _start(text: bytes) -> int:
    return len(_PRELUDE.findall(text[:1000])[0])


def _has_object_lines(head: bytes, within: int) -> bool:
    return any(_OBJECT_LINE.match(line) for line in head.split(b"\n", within)[:within])


def is_lines(source: Source) -> bool:
    head = source.head[_start(source.head) :]
    within = 1 if re.match(rb".*[{\[,]\s*\n", head) else 5
    return not head.startswith(b"[") and _has_object_lines(head, within)


def lists(source: Source, *, whole: bool = False) -> dict[str, list[str]]:
    """Path -> keys, for each outermost list of objects in the head, or the whole, of a file's object."""
    paths = dict.fromkeys(map(itemgetter(0), _events(source, whole)))
    found: dict[str, list[str]] = {}
    for path, _, key in (path.partition(".item.") for path in paths if not path.startswith("item.")):
        if key:
            found.setdefault(path, []).append(key)
    return found


def beside(source: Source) -> dict[str, Any]:
    """Path -> value, for the scalars in the head that lie outside any list."""
    events = (event for event in _events(source, False) if event[1] in ("string", "number", "boolean"))
    return {path: value for path, _, value in events if "item" not in path.split(".")}


def has_several(source: Source) -> bool:
    return sum(event[:2] == ("", "start_map") for event in _events(source, False)) > 1


def _events(source: Source, whole: bool) -> Iterator[tuple[str, str, Any]]:
    events = ijson.sendable_list()
    parser = ijson.parse_coro(events, multiple_values=True)
    with suppress(ijson.JSONError, UnicodeDecodeError):
        for text in _checked(source, source.parts(b"}", _PART_BYTES) if whole else [source.head]):
            try:
                parser.send(text or b" ")
            finally:
                yield from events
                events.clear()


class Records:
    """`under` is the path of a list, with `item` for a list on the way. `unit` is what numbers count."""

    def __init__(self, source: Source, under: str | None = None) -> None:
        self._source, self._under = source, under
        self.unit = "line" if under is None and is_lines(source) else "record"

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        return chain.from_iterable(zip(*batch, strict=True) for batch in self.batches())

    def sample(self, count: int = 200) -> list[dict[str, Any]]:
        """The first objects that can be parsed."""
        values, size = [], 0
        with suppress(NoPostsError, _BrokenError):
            for number, raw in self:
                with suppress(ValueError):
                    values.append(decode(raw))
                if number >= count or ((size := size + len(raw)) > _PART_BYTES and len(values) > 2):
                    break
        return values

    def batches(self) -> Iterator[Batch]:
        size = min(_PART_BYTES, limits.CHUNK_BYTES)
        return self._lines(size) if self.unit == "line" else self._values(size)

    def _lines(self, size: int) -> Iterator[Batch]:
        first = 1
        for text in self._source.parts(b"\n", size):
            lines = text.split(b"\n")
            numbers = [number for number, line in enumerate(lines, first) if line and not line.isspace()]
            raws = [lines[number - first] for number in numbers]
            for number, marks in enumerate(_marks(text).split(b"\n"), first):
                if len(marks) > limits.NESTING:
                    depth = _depths(b"".join(marks.split(b'"')[::2])).max(initial=0)
                    limits.check_nesting(f"{self._source.name}, line {number}", depth)
            yield numbers, raws
            first += len(lines) - 1

    def _values(self, size: int) -> Iterator[Batch]:
        source, values, first, waiting = self._source, ijson.sendable_list(), 1, 0
        top = "item" if source.head.startswith(b"[", _start(source.head)) else ""
        parser = ijson.items_coro(values, f"{self._under}.item" if self._under else top, multiple_values=True)
        for text in _checked(source, source.parts(b"}", size)):
            fault, is_last = None, not text.endswith(b"}")
            try:
                parser.send(_LOOSE_END.sub(b"", text.rstrip(b"`);, \t\n")) + b" " if is_last else text)
                if is_last:
                    parser.close()
            except (ijson.JSONError, UnicodeDecodeError) as error:
                fault = str(error).partition("\n")[0][:100]
            raws = list(map(_ENCODER.encode, values))
            values.clear()
            if fault and is_last and text.strip(b", \t\n"):
                raws.append(text)
            source.cut_short |= bool(fault) and is_last and not text.strip(b", \t\n")
            waiting = 0 if raws else waiting + len(text)
            limits.check_record(source.name, waiting)
            yield range(first, first + len(raws)), raws
            first += len(raws)
            if fault and not is_last:
                # After a lost quote or bracket, nothing tells where the later records start.
                why = f"breaks at record {first}: it is not valid JSON ({fault}). Correct it."
                raise _BrokenError(f"{source.name} {why}") if first > 1 else NoPostsError(source.name, why)


class _BrokenError(InputError):
    pass


def _checked(source: Source, texts: Iterable[bytes]) -> Iterator[bytes]:
    """Standard JSON for ijson, whose memory grows with the square of the nesting."""
    depth = in_string = 0
    for number, text in enumerate(texts):
        text = text if number else text[_start(text) :]
        between_quotes = _marks(text).split(b'"')
        depths = depth + _depths(b"".join(between_quotes[in_string::2]))
        limits.check_nesting(f"A record in {source.name}", depths.max(initial=0))
        depth, in_string = depths[-1] if len(depths) else depth, (in_string + len(between_quotes) - 1) % 2
        yield _standard(text)


def _marks(text: bytes) -> bytes:
    """The brackets and line ends, and the quotes of those strings that hold one."""
    unescaped = text.replace(b"\\\\", b"").replace(b'\\"', b"") if b'\\"' in text else text
    return unescaped.translate(None, _NOT_MARKS).replace(b'""', b"")


def _depths(brackets: bytes) -> np.ndarray:
    return np.frombuffer(brackets.translate(_STEP), np.int8).cumsum()


def _standard(text: bytes) -> bytes:
    if b"NaN" in text or b"Infinity" in text:
        text = _NAN.sub(lambda value: re.sub(rb"-?(?:NaN|Infinity)", b"null", value[0]), text)
    return _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], text)


def decode(raw: bytes | msgspec.Raw, decoder: Any = OBJECT) -> Any:
    """Raises ValueError."""
    try:
        return decoder.decode(raw)
    except msgspec.DecodeError:
        return decoder.decode(_standard(bytes(raw)).replace(b"\t", b" ").rstrip(b", "))


def decoded(records: Iterable[tuple[int, bytes]], decoder: Any, sink: Sink) -> Iterator[Any]:
    """Each record that fits the decoder's type. The others are rejected."""
    for number, raw in records:
        sink.at(number, len(raw))
        try:
            yield decode(raw, decoder)
        except ValueError as error:
            sink.reject(why_undecodable(error), raw)


def records(source: Source, sink: Sink, under: str | None = None) -> Iterator[dict[str, Any]]:
    found = Records(source, under)
    sink.begin(source.name, found.unit)
    return decoded(found, OBJECT, sink)


def why_undecodable(error: ValueError) -> str:
    if isinstance(error, msgspec.ValidationError):
        return f"it is not in this file's format ({error})"
    return f"it is cut off or is not valid JSON ({error})"
