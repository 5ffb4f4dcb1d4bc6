"""XML, an element at a time. A document that declares entities is refused, so none is ever expanded."""

import re
from collections.abc import Iterator
from types import SimpleNamespace
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.cells import without_surrogates

_CONTROLS = bytes(code for code in range(32) if code not in b"\t\n")
# Java writes an emoji as two references to surrogates, which XML forbids, as it does those to controls.
_REFERENCES = re.compile(rb"(?:&#(?:x[0-9a-fA-F]{1,4}|[0-9]{1,5});)+")


def root_name(source: Source) -> str | None:
    head = source.head.lstrip()
    found = head.startswith(b"<") and re.search(rb"<([A-Za-z][\w.:-]*)[\s/>]", head)
    return found[1].decode().lower() if found else None


def elements(source: Source, name: str, sink: Sink) -> Iterator[Element]:
    """The outermost elements called `name`. The sink is kept at the number of each."""
    parts, waiting, count, inside = enumerate(source.parts(b">", 2**16)), 0, 0, 0
    path: list[Element] = []
    rest = None
    sink.begin(source.name, "element")

    def read(size: int) -> str:
        nonlocal waiting, rest
        number, text = next(parts)
        limits.check_record(source.name, waiting := waiting + len(text))
        if not text.endswith(b">"):
            rest, text = text, b""
        text = (text if number else text.lstrip()).translate(None, _CONTROLS)
        return _REFERENCES.sub(_allowed, text).decode()

    try:
        for event, element in ElementTree.iterparse(SimpleNamespace(read=read), ("start", "end")):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                path.append(element)
                limits.check_nesting(source.name, len(path))
                inside = inside or len(path) * (element.tag.lower() == name)
                continue
            if inside == len(path):
                sink.at(count := count + 1, waiting)
                yield element
                inside = 0
            path.pop()
            if path and not inside:
                path[-1].clear()
                waiting = 0
    except DefusedXmlException:
        raise InputError(f"{source.name} declares XML entities. Remove its DOCTYPE.") from None
    except (ElementTree.ParseError, ValueError) as error:
        if rest is None:
            fix = "Correct that line: & must be written as &amp; and < as &lt;."
            raise InputError(f"{source.name} is not well-formed XML ({error}). {fix}") from None
        sink.row = count + 1
        sink.reject("the file is cut off here", rest)


def _allowed(references: re.Match[bytes]) -> bytes:
    numbers = references[0][2:-1].split(b";&#")
    codes = (int(number[1:], 16) if number.startswith(b"x") else int(number) for number in numbers)
    text = "".join(chr(code) for code in codes if code in (9, 10) or 32 <= code < 0xFFFE or code > 0xFFFF)
    return b"".join(b"&#%d;" % ord(letter) for letter in without_surrogates(text))
