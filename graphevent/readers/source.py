"""One input file, wherever it lies and however it is compressed."""

import bz2
import codecs
import gzip
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import chardet

from graphevent.errors import InputError
from graphevent.progress import Advance
from graphevent.readers import limits
from graphevent.readers.learned import Learned
from graphevent.readers.values.cells import shown, without_surrogates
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
# Unicode, and what Excel saves in each language of Windows. Rarer encodings would only be false friends.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "gb18030", "cp949"),
    *("big5", "cp874", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
]
_ASCII = bytes(range(128))
# Java and some databases write an emoji as its two surrogates.
_SURROGATES = re.compile(rb"\xed[\xa0-\xbf][\x80-\xbf](?:\xed[\xb0-\xbf][\x80-\xbf])?")
_DAMAGE = (OSError, UnicodeError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)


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
    # None for what lies in an archive, and for a file once it is found to be compressed.
    path: Path | None = None
    # Files of the same export, by base name: an archive keeps its owner in a file of its own.
    companions: Callable[[str], list["Source"]] = lambda name: []
    advance: Advance = lambda done: None
    # The user's choice, or else settled by the first bytes that are not ASCII.
    encoding: str | None = None
    learned: Learned = field(default_factory=Learned)
    # Where this is some lines of a longer file: what to add to their numbers.
    lines_before: int | None = None
    # What it was read as.
    format: str | None = field(default=None, init=False)
    cut_short: bool = field(default=False, init=False)
    _counted: int = field(default=0, init=False)

    def blocks(self, size: int) -> Iterator[bytes]:
        """The content, decompressed. Only the last block is short."""
        with self.damage_explained(), self.open_raw() as raw:
            magic, block, unpacked = raw.read(8), bytearray(), 0
            raw.seek(0)
            content: Any = raw
            for pattern, decompress in _DECOMPRESSORS.items():
                if re.match(pattern, magic):
                    content, self.path = decompress(raw), None
            try:
                while data := content.read1(min(size - len(block), 2**16)):
                    limits.check_expansion(self.name, self.size, unpacked := unpacked + len(data))
                    self.count_up_to(raw.tell())
                    block += data
                    if len(block) == size:
                        yield bytes(block)
                        block.clear()
            except EOFError:
                self.cut_short = True
            yield bytes(block)

    @contextmanager
    def damage_explained(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"{self.name} cannot be read ({cause}). Check it, or fetch it again.") from None

    @cached_property
    def _start(self) -> bytes:
        return next(self.blocks(8))

    def starts_with(self, *magic: bytes) -> bool:
        return self._start.startswith(magic)

    def chunks(self, size: int) -> Iterator[bytes]:
        """The text as UTF-8 with plain line ends. Bytes that are not text stay invalid UTF-8."""
        blocks, decoder, skip = self.blocks(size), None, codecs.BOM_UTF8
        for number, text in enumerate(chain(blocks, [b""])):
            if not self.encoding and (not text.isascii() or (not number and b"\x00" in text[:2])):
                text += b"".join(islice(blocks, (HEAD_BYTES - 1) // size))
                self.encoding = _detected(text)
            if not (codec := codecs.lookup(self.encoding or "utf-8")).name.startswith("utf-8"):
                errors = "replace" if codec.name.startswith("utf") else "surrogateescape"
                decoder = decoder or codec.incrementaldecoder(errors)
                with self.damage_explained():
                    text = decoder.decode(text, not text).encode("utf-8", "surrogateescape")
            # A line end of Windows may lie across two chunks.
            text, skip = text.removeprefix(skip), b"\n" * text.endswith(b"\r")
            yield text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text

    def parts(self, end: bytes, size: int | None = None) -> Iterator[bytes]:
        """Chunks that stop at an `end`, and lastly whatever follows the last one, even if that is nothing."""
        rest: list[bytes] = []
        for chunk in self.chunks(size or limits.CHUNK_BYTES):
            whole, found, after = chunk.rpartition(end)
            limits.check_record(self.name, sum(map(len, rest)) + (chunk.find(end) if found else len(chunk)))
            if found:
                yield _paired(b"".join([*rest, whole, found]))
                rest.clear()
            rest.append(after)
        yield _paired(b"".join(rest))

    @cached_property
    def head(self) -> bytes:
        """The start of the text, from which its format is recognised."""
        return next(self.chunks(HEAD_BYTES))

    def forget_head(self) -> None:
        """A folder may hold a million files, whose heads must not add up."""
        self.__dict__.pop("head", None)

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """A plain file with this content, for formats that cannot be read as a stream."""
        with scratch_folder() as folder:
            if self.path is None:
                with (folder / "content").open("wb") as copy:
                    copy.writelines(self.blocks(HEAD_BYTES))
            yield self.path or folder / "content"

    def count_up_to(self, position: int) -> None:
        position = min(position, self.size)
        if position > self._counted:
            self.advance(position - self._counted)
            self._counted = position


def is_compressed(start: bytes) -> bool:
    return any(re.match(pattern, start) for pattern in _DECOMPRESSORS)


def _paired(text: bytes) -> bytes:
    def whole(halves: re.Match[bytes]) -> bytes:
        return without_surrogates(halves[0].decode("utf-8", "surrogatepass")).encode()

    return _SURROGATES.sub(whole, text) if b"\xed" in text else text


def _detected(text: bytes) -> str:
    # The sample starts near the first evidence, and lacks the stray bytes of UTF-8 that is merely damaged.
    start = max(0, len(text) - len(text.lstrip(_ASCII)) - 1000) // 4 * 4
    sample = _paired(text[start : start + HEAD_BYTES])
    intact = sample.decode("utf-8", "ignore").encode()
    if 2 * len(intact.translate(None, _ASCII)) > len(sample.translate(None, _ASCII)):
        sample = intact
    # A few accents fit many encodings about equally, and then the commonest is the best guess.
    declared = b"".join(re.findall(rb"^<\?xml[^>]*encoding[^>]*>", text[:200]))
    guesses = chardet.detect_all(declared + sample, True, include_encodings=None if declared else _ENCODINGS)
    best = max(guesses, key=lambda guess: guess["confidence"] + 0.05 * (guess["encoding"] == "Windows-1252"))
    return best["encoding"] or "utf-8"


def check_encoding(name: str | None) -> None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise InputError(f"--encoding {shown(name)} is not known. Try utf-8 or cp1252.") from None
