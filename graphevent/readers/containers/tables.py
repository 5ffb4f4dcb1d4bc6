"""Open any file as tables, by its content."""

import re
from collections.abc import Iterator, Mapping

from graphevent.readers.containers import delimited, excel, frames, json_table, json_values, xml_elements
from graphevent.readers.containers.table import Table
from graphevent.readers.source import NoPostsError, Source

# Any text with commas can pass for a broken table. In a folder, these must not stop the load.
_NOT_DATA = re.compile(
    r"(?i)[/\\](?:readme|licen[cs]e|copying|changelog)[^/\\]*$|\.(?:md|rst|js|map|css|py|r|sh|sql|ya?ml|toml)$"
)


def kind_of(source: Source) -> str:
    if source.starts_with(frames.PARQUET_MAGIC):
        return "parquet"
    if source.starts_with(*excel.MAGIC):
        return "excel"
    head = source.head
    if not head.strip():
        raise NoPostsError(source.name, "is empty or cut off. Export it again.")
    if head[257:262] == b"ustar":
        raise NoPostsError(source.name, "is a tar archive. Unpack it and load the folder.")
    if xml_elements.root_name(source):
        raise NoPostsError(source.name, "is XML or HTML, but not a MediaEval SED file or a Flickr response.")
    if b"\x00" in head.partition(b"\n")[0] or source.starts_with(b"\x89PNG", b"\xff\xd8", b"%PDF", b"GIF8"):
        raise NoPostsError(source.name, "is not text, Parquet or a workbook.")
    if json_values.recognises(source):
        return "jsonl" if json_values.is_lines(source) else "json"
    if source.found_in and _NOT_DATA.search(source.name):
        raise NoPostsError(source.name, "is not a table or an export.")
    return "tsv" if head.count(b"\t") >= max(1, head.strip().count(b"\n")) else "csv"


def open_tables(
    source: Source, kind: str, mapping: Mapping[str, str], *, header_optional: bool = False
) -> Iterator[Table]:
    """Each table can be read until the next is asked for."""
    if kind == "parquet":
        with source.on_disk() as path, path.open("rb") as file:
            yield frames.open_parquet(source.name, file)
    elif kind == "excel":
        yield from excel.open_tables(source, mapping)
    elif kind in ("json", "jsonl"):
        yield json_table.open_table(source, mapping)
    else:
        yield delimited.open_table(source, mapping, header_optional=header_optional)
