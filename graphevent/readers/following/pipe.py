"""A pipe as a feed. A pipe cannot be read twice, so a thread copies it to disk, where a kill leaves it."""

import os
import secrets
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

from filelock import Timeout

from graphevent.errors import InputError
from graphevent.graph.connection import Store
from graphevent.readers.following.backlog import NAME, Backlog
from graphevent.readers.following.lines import WHOLE, next_lines
from graphevent.readers.following.parts import BATCH_BYTES, BATCH_LINES, Part, Position, WholeFile
from graphevent.readers.options import ReadOptions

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


class PipeFeed:
    """First hands over what earlier watches have left in `folder`. Use it in a `with` block."""

    def __init__(self, stream: IO[Any], folder: Path, options: ReadOptions) -> None:
        self._mapping = options.mapping
        self._backlogs: list[Backlog] = []
        for path in sorted(path for path in folder.iterdir() if path.is_dir()):
            with suppress(Timeout):
                self._backlogs.append(Backlog(path))
        self._own = Backlog(folder / f"{time.time_ns():x}{secrets.token_hex(2)}")
        self._own.keep_options(options)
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

    def _next_part(self, backlog: Backlog, is_open: bool) -> Part | None:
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
