"""The one interface of a format."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import Source
from graphevent.readers.values.text import Markup


@dataclass(frozen=True)
class Format:
    name: str
    platform: str | None
    markup: Markup
    read: Callable[[Source, Sink, ReadOptions], None]
    # A format is known by how the file starts, or by most of its first JSON objects.
    knows_file: Callable[[Source], bool] = lambda source: False
    knows_record: Callable[[dict[str, Any]], bool] = lambda record: False
