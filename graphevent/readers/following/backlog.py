"""What has been read from a pipe and is not yet stored: a folder of chunks, named by their offsets."""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec
from filelock import FileLock

from graphevent.files import rename
from graphevent.readers.following.lines import next_lines
from graphevent.readers.following.parts import BATCH_BYTES, BATCH_LINES, Layout, Lines, Position
from graphevent.readers.options import ReadOptions

# In a workspace. It holds one backlog for each pipe.
BACKLOGS = ".backlog"
NAME = "standard input"


class Backlog:
    """To `claim` it raises Timeout if a watch has this folder."""

    def __init__(self, folder: Path, *, claim: bool = True) -> None:
        self.folder = folder
        self.lock = FileLock(folder.with_suffix(".lock"), blocking=False, thread_local=False)
        if claim:
            self.lock.acquire()
            folder.mkdir(exist_ok=True)
        self.position = Position()
        with suppress(FileNotFoundError, msgspec.DecodeError):
            self.position = msgspec.json.decode((folder / "position").read_bytes(), type=Position)
        # Each chunk's offset, and the number of lines in it.
        self.chunks = dict.fromkeys(sorted(int(path.name) for path in folder.glob("[0-9]*")), 0)
        self.size = max((start + self._path(start).stat().st_size for start in self.chunks), default=0)
        self.begins_chunk = True

    def _path(self, start: int) -> Path:
        return self.folder / str(start)

    def keep_options(self, options: ReadOptions) -> None:
        """So that `forget` reads the lines as their watch would."""
        kept = replace(options, comments=(), labels=None, mapping=dict(options.mapping))
        (self.folder / "options").write_bytes(msgspec.json.encode(kept))

    def options(self) -> ReadOptions:
        with suppress(FileNotFoundError, ValueError):
            return ReadOptions(**json.loads((self.folder / "options").read_bytes()))
        return ReadOptions(watching=True)

    def append(self, data: bytes) -> None:
        start = self.size if self.begins_chunk or not self.chunks else next(reversed(self.chunks))
        with self._path(start).open("ab") as file:
            file.write(data)
        self.chunks[start] = self.chunks.get(start, 0) + data.count(b"\n")
        self.size += len(data)
        self.begins_chunk = self.size - start >= BATCH_BYTES // 64 or self.chunks[start] >= BATCH_LINES // 16

    def read(self, offset: int, size: int) -> bytes:
        blocks = []
        for start, end in self._spans():
            if start < offset + size and end > offset:
                with self._path(start).open("rb") as file:
                    file.seek(max(offset - start, 0))
                    blocks.append(file.read(min(end, offset + size) - max(start, offset)))
        return b"".join(blocks)

    def waiting(self) -> Iterator[Lines]:
        """The whole records that are not acknowledged."""
        position, mapping = self.position, self.options().mapping
        while isinstance(lines := next_lines(NAME, self.read, position, mapping, "leave"), Lines):
            yield lines
            position = lines.after

    def blank(self, offset: int, stop: int, layout: Layout) -> None:
        """Overwrite these bytes with an empty line. No offset changes, so a watch can go on meanwhile."""
        space, newline = " ".encode(layout.codec), layout.newline.encode(layout.codec)
        for start, end in self._spans():
            if (first := max(start, offset)) < (last := min(end, stop)):
                count = (stop - first) // len(space)
                with self._path(start).open("r+b") as file:
                    file.seek(first - start)
                    file.write((space * count + newline)[first - stop :][: last - first])

    def _spans(self) -> list[tuple[int, int]]:
        return list(zip(self.chunks, [*self.chunks, self.size][1:], strict=True))

    def advance(self, position: Position) -> None:
        (self.folder / "next").write_bytes(msgspec.json.encode(position))
        rename(self.folder / "next", self.folder / "position")
        self.position = position
        for start, end in self._spans():
            if end <= position.offset:
                self._path(start).unlink()
                del self.chunks[start]

    def as_one_file(self) -> Path:
        with (path := self.folder / NAME).open("wb") as file:
            file.writelines(self._path(start).read_bytes() for start in self.chunks)
        return path

    def close(self, *, keep: bool) -> None:
        if not keep:
            shutil.rmtree(self.folder, ignore_errors=True)
        self.lock.release()
        with suppress(OSError):
            if not keep:
                Path(self.lock.lock_file).unlink()
