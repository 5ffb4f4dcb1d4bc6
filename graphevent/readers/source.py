"""One input file, wherever it lies and however it is compressed."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import numpy as np

from graphevent.errors import InputError
from graphevent.progress import Advance
from graphevent.readers import limits
from graphevent.scratch import scratch_folder

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

HEAD_BYTES = 2**18

# Reddit's dumps need a 2 GB window, which zstd refuses unless told.
_ZSTD_OPTIONS: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": lambda raw: zstd.open(raw, options=_ZSTD_OPTIONS),
}
_DAMAGE = (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)


class NoPostsError(InputError):
    """A file that is not an export at all. In a folder it is skipped; named on its own it is refused."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(f"{name} {reason}")
        self.reason = reason


@dataclass(eq=False)
class Source:
    name: str
    # Bytes on disk.
    size: int
    open_raw: Callable[[], IO[bytes]]
    # The folder or archive that it was found in; None if the user named it.
    found_in: str | None = None
    path: Path | None = None
    # Files of the same export, by base name: an archive keeps its owner in a file of its own.
    companions: Callable[[str], list["Source"]] = lambda name: []
    advance: Advance = lambda done: None
    cut_short: bool = field(default=False, init=False)
    _counted: int = field(default=0, init=False)

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        """The content, decompressed."""
        with ExitStack() as stack:
            with self.damage_explained():
                raw = stack.enter_context(self.open_raw())
                magic = raw.read(8)
                raw.seek(0)
                content: Any = raw
                for pattern, decompress in _DECOMPRESSORS.items():
                    if re.match(pattern, magic):
                        content = stack.enter_context(decompress(raw))
                        self.path = None
            yield io.BufferedReader(_Guarded(self, raw, content), 2**16)

    @contextmanager
    def damage_explained(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{self.name} cannot be read ({cause}). Check it, or fetch it again.") from None

    @cached_property
    def _start(self) -> bytes:
        with self.open() as stream:
            return stream.read(8)

    def starts_with(self, *magic: bytes) -> bool:
        return self._start.startswith(magic)

    @property
    def encoding(self) -> str:
        return json.detect_encoding(self._start)

    def chunks(self, size: int | None = None) -> Iterator[bytes]:
        """The text as UTF-8 with plain line ends. Bytes that are not UTF-8 pass through unchanged."""
        size = size or limits.CHUNK_BYTES
        with self.open() as stream:
            if not self.encoding.startswith("utf-8"):
                text = io.TextIOWrapper(stream, self.encoding, "replace")
                yield from iter(lambda: text.read(size).encode(), b"")
                return
            stream.read(len(codecs.BOM_UTF8) if self.encoding == "utf-8-sig" else 0)
            while chunk := stream.read(size):
                if chunk.endswith(b"\r") and stream.peek(1).startswith(b"\n"):
                    chunk += stream.read(1)
                yield _with_plain_line_ends(chunk) if b"\r" in chunk else chunk

    @cached_property
    def head(self) -> bytes:
        """The start of the text, from which its format is recognised."""
        return next(self.chunks(HEAD_BYTES), b"")

    def forget_head(self) -> None:
        """A folder may hold a million files, whose heads must not add up."""
        self.__dict__.pop("head", None)

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """A plain file with this content, for formats that cannot be read as a stream."""
        with self.open() as stream, scratch_folder() as folder:
            if self.path is None:
                with (folder / "content").open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
            yield self.path or folder / "content"

    def count_up_to(self, position: int) -> None:
        position = min(position, self.size)
        if position > self._counted:
            self.advance(position - self._counted)
            self._counted = position


def _with_plain_line_ends(text: bytes) -> bytes:
    letters = np.frombuffer(text, np.uint8)
    after = letters.take(np.flatnonzero(letters == ord("\r")) + 1, mode="clip")
    # Searching for one byte is several times quicker than for two.
    if (after == ord("\n")).all():
        return text.replace(b"\r", b"")
    return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


class _Guarded(io.RawIOBase):
    """Holds a stream to the expansion limit, and turns an early end into an end."""

    def __init__(self, source: Source, raw: IO[bytes], content: io.BufferedIOBase) -> None:
        self._source, self._raw, self._content, self._unpacked = source, raw, content, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self._source.damage_explained():
            try:
                data = self._content.read1(len(buffer))
            except EOFError:
                self._source.cut_short, data = True, b""
        self._unpacked += len(data)
        limits.check_expansion(self._source.name, self._source.size, self._unpacked)
        self._source.count_up_to(self._raw.tell())
        buffer[: len(data)] = data
        return len(data)
