"""The one interface of a format, and what the JSON formats share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import msgspec

from graphevent.readers.containers import json_values
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup

Record = TypeVar("Record")
# Platforms write an id as a string or as a number. A float is neither, and is rejected.
Id = str | int
Scalar = str | int | float | None


@dataclass(frozen=True)
class Format:
    name: str
    platform: str
    markup: Markup
    read: Callable[[Source, Sink, ReadOptions], None]
    # A format is known by how the file starts, or by most of its first JSON objects.
    knows_file: Callable[[Source], bool] = lambda source: False
    knows_record: Callable[[dict[str, Any]], bool] = lambda record: False


class Part(msgspec.Struct, gc=False):
    """The keys that we use of one JSON object. msgspec checks their types, and skips the rest unparsed."""


_decoder: Callable[[Any], Any] = cache(msgspec.json.Decoder)


def records(source: Source, shape: type[Record], sink: Sink, array_at: str | None = None) -> Iterator[Record]:
    found = json_values.Records(source, array_at)
    sink.begin(source.name, found.unit)
    return json_values.decoded(found, _decoder(shape), sink)


def items(page: Iterable[msgspec.Raw], shape: type[Record], sink: Sink) -> Iterator[Record]:
    """The posts on a page, checked one by one, so that a bad one does not take the others with it."""
    decoder = _decoder(shape)
    for raw in page:
        try:
            yield json_values.decode(raw, decoder)
        except ValueError as error:
            sink.reject(json_values.why_undecodable(error), bytes(raw))


def companion_records(source: Source, name: str) -> Iterator[dict[str, Any]]:
    """The objects in a small file of the same export, such as the owner's profile."""
    for companion in source.companions(name):
        for _, raw in json_values.Records(companion):
            try:
                yield json_values.decode(raw, _decoder(dict[str, Any]))
            except ValueError:
                continue
