"""Excel and OpenDocument workbooks: each sheet is a table."""

import pickle
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import polars as pl
import psutil

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.columns import distinct, header_rank
from graphevent.readers.containers.table import HEADER_WITHIN, ROW, Table
from graphevent.readers.inputs import ZIP_MAGIC, open_zip
from graphevent.readers.source import NoPostsError, Source
from graphevent.readers.values import ids
from graphevent.readers.values.cells import shown

MAGIC = ZIP_MAGIC, b"\xd0\xcf\x11\xe0"
_SCRIPT = Path(__file__).with_name("sheet_cells.py")
_LOOK_SECONDS = 0.005


def open_tables(source: Source, mapping: Mapping[str, str]) -> Iterator[Table]:
    with source.on_disk() as path:
        sheets = _read_watched(source, path)
    if isinstance(sheets, str):
        raise NoPostsError(source.name, f"is not a workbook that can be read ({sheets}). Save it as .xlsx.")
    for name, cells in sheets:
        yield _table(f"{source.name}, sheet {shown(name)}", cells, mapping)


def _read_watched(source: Source, path: Path) -> list[tuple[str, pl.DataFrame]] | str:
    """The sheets, or why there are none.

    One far cell makes a huge rectangle in every kind of workbook, so a process that we can kill reads it.
    """
    room = limits.SHEET_ALLOWANCE + limits.SHEET_GROWTH * _unpacked_size(source, path)
    command = [sys.executable, "-P", _SCRIPT, path, ids.LONG]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with psutil.Popen(command, **streams) as reader, ThreadPoolExecutor(1) as thread:
        try:
            if not reader.stdout.read(1):
                raise InputError(f"The Python that should read {source.name} did not start. Save it as CSV.")
            # What the libraries take differs between systems, so it is not counted.
            allowed = _memory(reader) + room
            reader.stdin.close()
            output = thread.submit(reader.stdout.read)
            while not output.done() and _memory(reader) <= allowed:
                time.sleep(_LOOK_SECONDS)
            if not output.done():
                _kill(reader)
        except BaseException:
            _kill(reader)
            raise
    if reader.wait():
        raise InputError(
            f"{source.name} has a sheet that takes far more memory than its content needs. "
            "Delete any stray cells far below or beside the table, or save it as CSV."
        )
    return pickle.loads(output.result())


def _family(process: psutil.Process) -> list[psutil.Process]:
    """On Windows a virtual environment's Python starts the real one."""
    return [*process.children(), process] if sys.platform == "win32" else [process]


def _memory(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        return sum(one.memory_info().rss for one in _family(process))
    return 0


def _kill(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        for one in _family(process):
            one.kill()


def _unpacked_size(source: Source, path: Path) -> int:
    if not source.starts_with(ZIP_MAGIC):
        return path.stat().st_size
    with open_zip(source, path) as archive:
        if not any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist()):
            raise NoPostsError(source.name, "is an archive inside another, or a document. Unpack it.")
        return sum(entry.file_size for entry in archive.infolist())


def _table(name: str, cells: pl.DataFrame, mapping: Mapping[str, str]) -> Table:
    limits.check_columns(name, cells.width)
    top = cells.head(HEADER_WITHIN).rows()
    header = max(range(len(top)), key=lambda number: header_rank(top[number], mapping))
    cells.columns = distinct(top[header])
    rows = cells.with_row_index(ROW, offset=1).slice(header + 1)
    rows = rows.filter(pl.any_horizontal(pl.exclude(ROW).str.contains(r"\S")))
    # A date cell is given as its midnight.
    dated = pl.col(pl.String).str.ends_with(" 00:00:00").all()
    rows = rows.with_columns(pl.when(dated).then(pl.col(pl.String).str.head(-9)).otherwise(pl.col(pl.String)))
    pieces = list(rows.iter_slices(limits.PIECE_ROWS))
    return Table(name, "row", cells.columns, lambda wanted, _: (piece[[ROW, *wanted]] for piece in pieces))
