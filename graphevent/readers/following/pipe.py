"""A pipe as a feed. A pipe cannot be read twice, so a thread copies it to disk, where a kill leaves it.

Each pipe has a backlog: a folder of chunks named by their offsets, which go as they are acknowledged.
"""

import os
import secrets
import shutil
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

import msgspec
from filelock import FileLock, Timeout

from graphevent.errors import InputError
from graphevent.files import rename
from graphevent.graph.connection import Store
from graphevent.readers.following.lines import WHOLE, next_lines
from graphevent.readers.following.parts import BATCH_BYTES, BATCH_LINES, Part, Position, WholeFile

NAME = "standard input"
# A banner or a cut line may come first. So many lines that make no sense will not get better.
_TRIAL_LINES = 20
_READ_BYTES = 2**16


def standard_input() -> IO[bytes]:
    """Unbuffered, since Python cannot end while a thread waits in a buffered read."""
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped in. Put a collector before it: `COLLECTOR | graphevent watch -`.")
    if os.name != "nt" or sys.stdin is not sys.__stdin__:
        return getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    # On Windows a waiting read of descriptor 0 holds up every library that is loaded meanwhile.
    stream = os.fdopen(os.dup(0), "rb", buffering=0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return stream


class _Backlog:
    """Raises Timeout if another watch has this folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = FileLock(folder.with_suffix(".lock"), blocking=False, thread_local=False)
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


class PipeFeed:
    """First hands over what earlier watches have left in `folder`. Use it in a `with` block."""

    def __init__(self, stream: IO[Any], folder: Path, mapping: Mapping[str, str]) -> None:
        self._mapping = mapping
        self._backlogs: list[_Backlog] = []
        for path in sorted(path for path in folder.iterdir() if path.is_dir()):
            with suppress(Timeout):
                self._backlogs.append(_Backlog(path))
        self._own = _Backlog(folder / f"{time.time_ns():x}{secrets.token_hex(2)}")
        self._backlogs.append(self._own)
        self._changed = threading.Condition()
        self.is_open, self._is_cut, self._is_whole = True, False, False
        self._failure: Exception | None = None
        self._tried = -1
        threading.Thread(target=self._copy, args=(stream,), name=NAME, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()
        for backlog in self._backlogs:
            backlog.close(keep=backlog.size > backlog.position.offset)

    @property
    def has_ended(self) -> bool:
        return not self._backlogs

    def end(self) -> None:
        with self._changed:
            self._is_cut |= self.is_open
            self.is_open = False
            self._changed.notify_all()

    def _copy(self, stream: IO[Any]) -> None:
        stream = getattr(stream, "buffer", stream)
        # Each gives what has come, and does not wait for more.
        read = stream.readline if hasattr(stream, "encoding") else getattr(stream, "read1", stream.read)
        try:
            while True:
                with self._changed:
                    self._changed.wait_for(lambda: not self.is_open or self._has_room())
                data = read(_READ_BYTES) if self.is_open else b""
                with self._changed:
                    if data is None:  # The pipe was made non-blocking, and is empty.
                        self._changed.wait(0.05)
                    elif data and self.is_open:
                        self._own.append(data.encode(errors="replace") if isinstance(data, str) else data)
                    else:
                        return
        except Exception as error:
            self._failure, self._is_cut = error, True
        finally:
            self.is_open = False

    def _has_room(self) -> bool:
        """For the batch at work and the next. Beyond that the pipe fills, and its writer has to wait."""
        own = self._own
        is_small = own.size - own.position.offset < 2 * BATCH_BYTES
        return self._is_whole or (is_small and sum(own.chunks.values()) < 2 * BATCH_LINES)

    def take(self) -> list[Part]:
        while self._backlogs:
            backlog = self._backlogs[0]
            with self._changed:
                is_open = backlog is self._own and self.is_open
                if part := self._next_part(backlog, is_open):
                    return [part]
            if is_open:
                break
            self._backlogs.pop(0).close(keep=False)
            if backlog is self._own and self._failure:
                raise self._failure
        return []

    def _next_part(self, backlog: _Backlog, is_open: bool) -> Part | None:
        position = backlog.position
        if backlog.size <= position.offset or (is_open and backlog.size == self._tried):
            return None
        # Half a line that we cut off ourselves is no fault of the input, and never a post.
        has_all = not is_open and backlog is self._own and not self._is_cut
        found = next_lines(NAME, backlog.read, position, self._mapping, "take" if has_all else "leave")
        backlog.begins_chunk = True
        if found and found != WHOLE:
            if has_all and found.is_last:
                found.after.offset = backlog.size
            return found
        if is_open:
            self._tried, self._is_whole = backlog.size, found == WHOLE
            self._changed.notify_all()
        elif has_all and not position.offset:
            return WholeFile(NAME, Position(offset=backlog.size), backlog.as_one_file())
        return None

    def acknowledge(self, store: Store, parts: list[Part]) -> None:
        with self._changed:
            for part in parts:
                self._backlogs[0].advance(part.after)
            self._changed.notify_all()

    def refuse(self, part: Part, error: InputError) -> None:
        backlog = self._backlogs[0]
        is_open = backlog is self._own and self.is_open
        if is_open and part.after.lines - backlog.position.lines < _TRIAL_LINES and self._has_room():
            self._tried = backlog.size
            return
        if not backlog.position.learned.format:
            # Input that never made sense must not stand in the way of the next watch.
            self.end()
            self._backlogs.pop(0).close(keep=False)
            error.args = (f"{error} What was piped in is not kept, so send it again.",)
        raise error
