"""Whether a file that cannot be read line by line has all arrived."""

import zipfile
from pathlib import Path

from graphevent.errors import InputError
from graphevent.readers.containers import frames, json_values, xml_elements
from graphevent.readers.inputs import ZIP_MAGIC
from graphevent.readers.source import HEAD_BYTES, Source


def has_its_end(path: Path) -> bool:
    """True also for a format whose end shows nothing."""
    source = Source(path.name, path.stat().st_size, lambda: path.open("rb"))
    try:
        if source.starts_with(ZIP_MAGIC):
            return zipfile.is_zipfile(path)
        if json_values.recognises(source) and not json_values.is_lines(source):
            return json_values.is_closed(source)
        end = b""
        for block in source.blocks(HEAD_BYTES):
            end = end[-HEAD_BYTES:] + block
        if source.starts_with(frames.PARQUET_MAGIC):
            return source.size > 12 and end.endswith(frames.PARQUET_MAGIC)
        root = xml_elements.root_name(source)
        return not source.cut_short and (
            not root or b"\0" in end or f"</{root}>".encode() in end[-200:].lower()
        )
    except InputError:
        return False
