"""XML, an element at a time. A document that declares entities is refused, so none is ever expanded."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.cells import without_surrogates

_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n")
# Java writes an emoji as two references to surrogates, which XML forbids, as it does those to controls.
_REFERENCES = re.compile(rb"(?:&#(?:x[0-9a-fA-F]{1,4}|[0-9]{1,5});)+")
_CHUNK_BYTES = 2**20


def root_name(source: Source) -> str | None:
    head = source.head.lstrip()
    found = head.startswith(b"<") and re.search(rb"<([A-Za-z][\w.:-]*)[\s/>]", head)
    return found[1].decode().lower() if found else None


def elements(source: Source, name: str, sink: Sink) -> Iterator[Element]:
    """The outermost elements called `name`. The sink is kept at the line where each starts."""
    parser = expat.ParserCreate(None if source.encoding == "utf-8" else "utf-8")
    collector = _Collector(parser, source.name, name)
    rest, fed = b"", 0
    try:
        for chunk in source.chunks(min(_CHUNK_BYTES, limits.CHUNK_BYTES)):
            text, end, rest = (rest + (chunk if fed or rest else chunk.lstrip())).rpartition(b">")
            text = _REFERENCES.sub(_allowed, text.translate(None, _CONTROLS)) + end
            parser.Parse(text, False)
            fed += len(text)
            limits.check_record(f"An element of {source.name}", fed - collector.started_at + len(rest))
            for line, size, element in collector.take():
                sink.at(line, size)
                yield element
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise InputError(
            f"{source.name} is not well-formed XML ({error}). Correct that line: text must be UTF-8, with & "
            "written as &amp; and < as &lt;."
        ) from None
    if collector.depth:
        sink.row = parser.CurrentLineNumber
        sink.reject("the file is cut off here", rest)


def _allowed(references: re.Match[bytes]) -> bytes:
    numbers = references[0][2:-1].split(b";&#")
    codes = (int(number[1:], 16) if number.startswith(b"x") else int(number) for number in numbers)
    text = without_surrogates(
        "".join(chr(code) for code in codes if code in (9, 10) or 32 <= code < 0xFFFE or code > 0xFFFF)
    )
    return b"".join(b"&#%d;" % ord(letter) for letter in text)


class _Collector:
    def __init__(self, parser: expat.XMLParserType, file: str, name: str) -> None:
        self._parser, self._file, self._name = parser, file, name
        self._done: list[tuple[int, int, Element]] = []
        self._builder: TreeBuilder | None = None
        self.depth = self.started_at = self._line = self._wanted_depth = 0
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.EntityDeclHandler = self._refuse_entities

    def take(self) -> list[tuple[int, int, Element]]:
        done, self._done = self._done, []
        return done

    def _refuse_entities(self, *declaration: object) -> None:
        raise InputError(f"{self._file} declares XML entities, which are never expanded. Remove its DOCTYPE.")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            limits.check_nesting(f"{self._file}, line {self._parser.CurrentLineNumber}", self.depth)
        if self._builder is None:
            self.started_at = self._parser.CurrentByteIndex
            if tag.lower() != self._name:
                return
            self._builder, self._line, self._wanted_depth = (
                TreeBuilder(),
                self._parser.CurrentLineNumber,
                self.depth,
            )
            self._parser.CharacterDataHandler = self._builder.data
        self._builder.start(tag, attributes)

    def _end(self, tag: str) -> None:
        if self._builder is not None:
            element = self._builder.end(tag)
            if self.depth == self._wanted_depth:
                self._done.append((self._line, self._parser.CurrentByteIndex - self.started_at, element))
                self._builder = self._parser.CharacterDataHandler = None
        self.depth -= 1
