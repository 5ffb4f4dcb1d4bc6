"""The records of a JSON file: its lines, the items of its array, or those under one of its keys."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from operator import itemgetter
from types import SimpleNamespace
from typing import Any

import ijson
import msgspec
import numpy as np

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError, Source

# An account archive and Flickr's default response wrap their JSON in JavaScript.
_PRELUDE = re.compile(rb"(?:\s*(?://|#).*\n)*\s*(?:window\.YTD\.[\w.]+\s*=|jsonFlickrApi\(|```\w*)?\s*")
_OBJECT_LINE = re.compile(rb'^\{\s*".*\}[ \t]*$', re.MULTILINE)
_OPENS = re.compile(rb'\{\s*["}]|\[\s*(?:[{\]\[]|null|$)')
# Collectors write these, though JSON forbids them: half an emoji, and NaN after a key or a string.
_ESCAPE = re.compile(rb"\\(?i:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w))")
_NAN = re.compile(rb'"(?<!\\")[:,]\s*+(?:\[[\s\d.,e+-]*+)?-?(?:NaN|Infinity)(?:[\s\d.,e+-]|NaN|Infinity)*+')
# An array's first object and key, and the text that parts it from the next that starts alike.
_BETWEEN = re.compile(rb'(?s)\[\s*(\{\s*"[^"]*").*?\}(\s*,\s*\1)')
# Indented objects that a script wrote one by one, each followed by a comma.
_UNBRACKETED = re.compile(rb"\{\n(?:[ \t].*\n)++\},\s*\{")
_STRING = re.compile(rb'(?s)"(?:[^"\\]|\\.)*+"?')
_LOOSE_END = re.compile(rb"^\s*+,(?=\s*+\])")
_NOT_MARKS = bytes(set(range(256)) - set(b'[]{}"\n'))
_NOT_OPENING = bytes(set(range(256)) - set(b"[{"))
_STEP = bytes((letter in b"[{") - (letter in b"]}") & 0xFF for letter in range(256))
_PART_BYTES = 2**18
_ENCODER = msgspec.json.Encoder(decimal_format="number")
_OBJECT, _ARRAY = msgspec.json.Decoder(dict[str, Any]), msgspec.json.Decoder(list[msgspec.Raw])


def recognises(source: Source) -> bool:
    start = _start(source.head)
    return bool(_OPENS.match(source.head, start)) or _has_object_lines(source.head[start:], within=2)


def _start(text: bytes) -> int:
    return len(_PRELUDE.findall(text[:1000])[0])


def _has_object_lines(head: bytes, within: int) -> bool:
    return any(_OBJECT_LINE.match(line) for line in head.split(b"\n", within)[:within])


def is_closed(source: Source) -> bool:
    """Whether each bracket that it opens is closed."""
    marks = b"".join(_marks(text).replace(b"\n", b"") for text in source.parts(b"}", _PART_BYTES))
    outside = b"".join(marks.split(b'"')[::2])
    return not source.cut_short and len(outside) == 2 * len(outside.translate(None, _NOT_OPENING))


def is_lines(source: Source) -> bool:
    if source.lines_before is not None:
        return True
    head = source.head[_start(source.head) :]
    within = 1 if re.match(rb".*[{\[,]\s*\n", head) else 5
    return not head.startswith(b"[") and _has_object_lines(head, within)


def lists(source: Source, *, whole: bool = False) -> dict[str, list[str]]:
    """Path -> keys, for each outermost list of objects in the head, or the whole, of a file's object."""
    events = Counter(map(itemgetter(0, 1), _events(source, whole)))
    found: dict[str, list[str]] = {}
    for path, _, key in (path.partition(".item.") for path, _ in events if not path.startswith("item.")):
        if key:
            found.setdefault(path, []).append(key)
    return {} if whole and events["", "start_map"] > 1 else found


def beside(source: Source) -> dict[str, Any]:
    """Path -> value, for the scalars in the head that lie outside any list."""
    events = (event for event in _events(source, False) if event[1] in ("string", "number", "boolean"))
    return {path: value for path, _, value in events if "item" not in path.split(".")}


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
        self._source, self._under, self.size = source, under, 0
        self.unit = "line" if under is None and is_lines(source) else "record"

    def objects(self, sink: Sink | None = None) -> Iterator[dict[str, Any]]:
        """The sink, if there is one, is kept at each record and is given those that are not objects."""
        size, self.size = min(2**16, limits.CHUNK_BYTES), 0
        for number, raw in enumerate(self._lines(size) if self.unit == "line" else self._items(size), 1):
            if self.unit == "line" and (not raw or raw.isspace()):
                continue
            self.size += len(raw)
            if len(raw.translate(None, _NOT_OPENING)) > limits.NESTING:
                depth = _depths(b"".join(_marks(raw).split(b'"')[::2])).max(initial=0)
                limits.check_nesting(f"{self._source.name}, {self.unit} {number}", depth)
            if sink:
                sink.at(number, len(raw))
            try:
                yield decode(raw)
            except ValueError as error:
                if sink:
                    sink.reject(f"it is cut off, or is not a valid JSON object ({error})", raw)

    def sample(self) -> list[dict[str, Any]]:
        """The first objects that can be parsed. A fault is left for whoever reads the file to report."""
        values = []
        with suppress(InputError):
            for value in self.objects():
                values.append(value)
                if len(values) >= (3 if self.size > _PART_BYTES else 200):
                    break
        return values

    def _lines(self, size: int) -> Iterator[bytes]:
        for text in self._source.parts(b"\n", size):
            yield from text.removesuffix(b"\n").split(b"\n")

    def _items(self, size: int) -> Iterator[bytes]:
        """msgspec is far the faster, and a run of items parses only if it was really cut between two."""
        source, count, text = self._source, 0, b""
        found = None if self._under else _BETWEEN.match(source.head, start := _start(source.head))
        opening, mark = found.groups() if found else (b"", b"")
        # Whatever goes wrong here, ijson takes over, to read on or to name the fault.
        with suppress(InputError):
            for part in source.parts(mark, size) if mark else ():
                text, is_last = text + part if text else part[start:], not part.endswith(mark)
                with suppress(ValueError, RecursionError):
                    run = _ARRAY.decode(text.rstrip(b";\n") if is_last else text[: -len(mark)] + b"]")
                    yield from map(bytes, run)
                    if is_last:
                        return
                    count, text = count + len(run), b"[" + opening
                if len(text) > 64 * size:
                    break
        yield from islice(self._streamed(size), count, None)

    def _streamed(self, size: int) -> Iterator[bytes]:
        source, count, waiting, end = self._source, 0, 0, None
        texts = _checked(source, source.parts(b"}", size))

        def read(size: int) -> bytes:
            nonlocal waiting, end
            if not size or end is not None:
                return b""
            limits.check_record(source.name, waiting := waiting + len(text := next(texts)))
            end = None if text.endswith(b"}") else _LOOSE_END.sub(b"", text.rstrip(b"`);, \n"))
            return text if end is None else end

        is_bare = _UNBRACKETED.match(source.head)
        top = "item" if is_bare or source.head.startswith(b"[", _start(source.head)) else ""
        path = f"{self._under}.item" if self._under else top
        try:
            for value in ijson.items(SimpleNamespace(read=read), path, multiple_values=True):
                count, waiting = count + 1, 0
                yield _ENCODER.encode(value)
        except (ijson.JSONError, UnicodeDecodeError) as error:
            if end is None:
                # After a lost quote or bracket, nothing tells where the later records start.
                name, cause = source.name, str(error).partition("\n")[0][:100]
                why = f"breaks at or soon after record {count + 1}: it is not valid JSON ({cause})."
                raise InputError(f"{name} {why}") if count else NoPostsError(name, why) from None
            source.cut_short |= not end and not is_bare
            # The end of a record cannot show whether it was private, so none of it is kept.
            yield from [b""] if end else []


def _checked(source: Source, texts: Iterable[bytes]) -> Iterator[bytes]:
    """Standard JSON for ijson, whose memory grows with the square of the nesting."""
    depth = in_string = 0
    for number, text in enumerate(texts):
        if not number:
            text = b"[" + text if _UNBRACKETED.match(source.head) else text[_start(text) :]
        between_quotes = _marks(text).split(b'"')
        if b"\n" in b"".join(between_quotes[1 - in_string :: 2]):
            text = _STRING.sub(lambda one: one[0].replace(b"\n", rb"\n"), b'"' * in_string + text)[in_string:]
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
    text = text.replace(b"\t", b" ")
    if b"NaN" in text or b"Infinity" in text:
        text = _NAN.sub(lambda value: re.sub(rb"-?(?:NaN|Infinity)", b"null", value[0]), text)
    has_halves = b"\\ud" in text or b"\\uD" in text
    return _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], text) if has_halves else text


def decode(raw: bytes) -> dict[str, Any]:
    """Raises ValueError."""
    try:
        return _OBJECT.decode(raw)
    except msgspec.DecodeError:
        return _OBJECT.decode(_standard(raw).rstrip(b", "))
