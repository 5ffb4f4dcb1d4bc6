"""A folder as a feed. It is polled, which works alike on every system and on network drives."""

import os
import re
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

import msgspec

from graphevent.errors import InputError
from graphevent.graph.connection import Store
from graphevent.graph.state import read_note, update_state
from graphevent.readers.downloads import unread_parts
from graphevent.readers.following.lines import WHOLE, Last, ending, next_lines
from graphevent.readers.following.parts import BATCH_BYTES, BATCH_LINES, Lines, Part, Position, WholeFile
from graphevent.readers.following.whole_files import has_its_end
from graphevent.readers.inputs import is_hidden, is_workspace_part, printable_name
from graphevent.readers.source import Source

# Seconds without a change, after which a file is read whole, or its last line without a line end.
SETTLED = 2.0
# The same for one that is cut off, and for the last row of a table that has been growing.
ABANDONED = 300.0
# A new file waits for the others of its download, which may show that it is private.
NEW = 1.0
# A file that was refused is not tried again at each new line.
REFUSED = 10.0

# Downloads and copies that are under way, and the pages and drawings that graphevent writes.
_NEVER_READ = re.compile(
    r"(?i)(?:\.(?:part|partial|filepart|crdownload|opdownload|download|tmp|temp|swp|aria2|!qb|!ut|lock"
    r"|html?|svg|graphml|gexf|geojson)|~|^graphevent\.json)$"
)
# Positions are spread over some notes, so that a batch rewrites few of them.
_NOTES = 16
_ALWAYS_COMPARED = 16 * 2**20
_MOST_FILES = 2_000
_POSITIONS = msgspec.json.Decoder(dict[str, Position])


@dataclass
class _File:
    path: Path
    seen: tuple[int, int]
    inode: int
    # On the monotonic clock.
    appeared: float
    changed: float
    has_grown: bool = False
    # Whether it may differ from what was read, elsewhere than at the end.
    is_suspect: bool = True
    # Until it changes, there is nothing to do before this time.
    wait_until: float = 0.0
    refused_until: float = 0.0


class FolderFeed:
    """With `once`, it ends when the files that are there have been read."""

    def __init__(
        self, folder: Path, store: Store, mapping: Mapping[str, str], note: Callable[[str], None], once: bool
    ) -> None:
        self._folder, self._mapping, self._note, self._once = folder, mapping, note, once
        self._name = printable_name(folder)
        self._id = f"watched {zlib.crc32(os.fsencode(folder.resolve())):08x}"
        self._positions: dict[str, Position] = {}
        for number in range(_NOTES):
            self._positions |= _POSITIONS.decode(read_note(store, f"{self._id} {number}") or "{}")
        # By their first lines, to know a file that was renamed.
        self._by_beginning = {one.beginning: one for one in self._positions.values()}
        self._files: dict[str, _File] = {}
        self._unread: dict[str, str] | None = None
        self._next_look = 0.0
        self.has_ended, self.is_open = False, not once

    def end(self) -> None:
        self.has_ended = True

    def take(self) -> list[Part]:
        if self.has_ended:
            return []
        if (now := time.monotonic()) >= self._next_look:
            self._look()
            # Listing a large folder takes at most a tenth of the time.
            self._next_look = float("inf") if self._once else now + 10 * (time.monotonic() - now)
        parts: list[Part] = []
        lines = size = 0
        for key, file in self._files.items():
            if lines >= BATCH_LINES or size >= BATCH_BYTES or len(parts) >= _MOST_FILES:
                break
            position = self._positions.get(key) or Position()
            if position.seen == file.seen or time.monotonic() < max(file.wait_until, file.refused_until):
                continue
            try:
                part = self._next_part(key, file, position)
            except OSError as error:
                # Windows keeps others out of a file that is being copied.
                file.wait_until = time.monotonic() + SETTLED
                if self._once or time.monotonic() - file.changed > REFUSED:
                    self._note(f"{self._shown(key)} cannot be read ({error.strerror}).")
                continue
            if part:
                parts.append(part)
                lines += len(part.records) if isinstance(part, Lines) else 0
                size += sum(map(len, part.records)) if isinstance(part, Lines) else file.seen[0]
        self.has_ended = self._once and not parts
        return parts

    def acknowledge(self, store: Store, parts: list[Part]) -> None:
        done = {self._key(part): part.after for part in parts}
        changed: dict[int, dict[str, Position]] = {_note_of(key): {} for key in done}
        for key, position in (self._positions | done).items():
            # A file that is gone may be back soon, under another name.
            if (number := _note_of(key)) in changed and (key in self._files or key in done):
                changed[number][key] = position
        notes = {f"{self._id} {n}": msgspec.json.encode(some).decode() for n, some in changed.items()}
        update_state(store, notes)
        self._positions = {key: one for key, one in self._positions.items() if key in self._files} | done
        for position in done.values():
            self._by_beginning.pop(position.beginning, None)
            self._by_beginning[position.beginning] = position
        while len(self._by_beginning) > len(self._files) + _MOST_FILES:
            del self._by_beginning[next(iter(self._by_beginning))]

    def refuse(self, part: Part, error: InputError) -> None:
        if file := self._files.get(self._key(part)):
            file.wait_until, file.refused_until = float("inf"), time.monotonic() + REFUSED
        self._note(f"Skipped until it changes: {error}")

    def _key(self, part: Part) -> str:
        assert part.path
        return printable_name(part.path.relative_to(self._folder).as_posix())

    def _shown(self, key: str) -> str:
        return printable_name(self._folder / key)

    def _look(self) -> None:
        now, files = time.monotonic(), {}
        for key, path, status in sorted(self._listing(self._folder, ""), key=lambda found: found[0]):
            seen = status.st_size, status.st_mtime_ns
            if (file := self._files.get(key)) is None:
                file, self._unread = _File(path, seen, status.st_ino, now, now), None
                file.wait_until = 0 if self._once else now + NEW
            elif (seen, status.st_ino) != (file.seen, file.inode):
                file.is_suspect |= seen[0] <= file.seen[0] or status.st_ino != file.inode
                file.has_grown |= now > file.appeared + NEW and not file.is_suspect
                file.seen, file.inode, file.changed = seen, status.st_ino, now
                file.wait_until = file.appeared + NEW
            files[key] = file
        self._files = files

    def _listing(self, folder: Path, above: str) -> Iterator[tuple[str, Path, os.stat_result]]:
        try:
            with os.scandir(folder) as found:
                entries = [one for one in found if not (is_hidden(one.name) or _NEVER_READ.search(one.name))]
        except OSError as error:
            self._note(f"{printable_name(folder)} cannot be read ({error.strerror}).")
            return
        for entry in entries:
            key, path = above + printable_name(entry.name), folder / entry.name
            with suppress(OSError):
                if entry.is_dir(follow_symlinks=False):
                    yield from () if is_workspace_part(path) else self._listing(path, f"{key}/")
                # Not the entry's own `stat`, which on Windows lags behind a file that is open.
                elif entry.is_file() and not _is_our_output(status := path.stat()):
                    yield key, path, status

    def _next_part(self, key: str, file: _File, position: Position) -> Part | None:
        name, now = self._shown(key), time.monotonic()
        file.wait_until = float("inf")
        if not file.seen[0]:
            return None
        if reason := self._unread_parts().get(key):
            self._note(f"Some files in {self._name} are skipped. Each {reason}")
            return None
        is_settled = self._once or now - file.changed >= SETTLED
        is_abandoned = is_settled and max(now - file.changed, time.time() - file.seen[1] / 1e9) >= ABANDONED
        last: Last = "take" if is_abandoned else "if complete" if is_settled else "leave"
        with file.path.open("rb") as opened:
            # Bytes that came since the listing belong to the next look, or `seen` would not describe them.
            read = partial(_read, opened, file.seen[0])
            position = self._positions[key] = self._position_in(read, file, position)
            if file.has_grown and position.layout.separator and not is_abandoned:
                last = "leave"
            found = next_lines(name, read, position, self._mapping, last, self._name)
            if position.offset == file.seen[0]:
                # Renamed or touched. Nothing is new, but its position is to be kept under this name.
                found = Lines(name, replace(position), [], position.lines + 1, is_last=True)
            if isinstance(found, Lines):
                found.after.beginning = _beginning(read)
                found.after.seen, file.wait_until = file.seen if found.is_last else None, 0
                return replace(found, path=file.path)
        is_whole = found == WHOLE or not position.offset
        if is_whole and is_settled and (is_abandoned or has_its_end(file.path)):
            file.wait_until = 0
            return WholeFile(name, Position(seen=file.seen), file.path, self._name)
        if self._once and (is_whole or position.offset < file.seen[0]):
            self._note(
                f"{name} ends early. Its end is read once it is whole, or has not changed for a while."
            )
        elif not is_abandoned:
            file.wait_until = now + ABANDONED / 10 if is_settled else file.changed + SETTLED
        return None

    def _position_in(self, read: Callable[[int, int], bytes], file: _File, known: Position) -> Position:
        """Where to go on: where this file, or the one that it was renamed from, was left; else at 0."""
        for position in (known, self._by_beginning.get(_beginning(read))):
            if position and position.offset and position.ending == ending(read, position.offset):
                is_trusted = position is known and not file.is_suspect and known.offset > _ALWAYS_COMPARED
                if is_trusted or position.checksum == _checksum(read, position.offset):
                    file.is_suspect = False
                    return replace(position, seen=None)
        file.is_suspect = False
        file.has_grown &= not known.offset
        return Position()

    def _unread_parts(self) -> dict[str, str]:
        if self._unread is None:
            sources = {
                Source(self._shown(key), file.seen[0], partial(file.path.open, "rb"), self._name): key  # type: ignore[arg-type]
                for key, file in self._files.items()
            }
            try:
                self._unread = {sources[one]: why for one, why in unread_parts(list(sources)).items()}
            except InputError as error:
                raise OSError(0, str(error)) from None
        return self._unread


def _note_of(key: str) -> int:
    return zlib.crc32(key.encode()) % _NOTES


def _read(file: IO[bytes], end: int, offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(max(min(size, end - offset), 0))


def _beginning(read: Callable[[int, int], bytes]) -> int:
    return zlib.crc32(b"".join(read(0, 4096).split(b"\n", 2)[:2]))


def _checksum(read: Callable[[int, int], bytes], end: int) -> int:
    checksum = 0
    for offset in range(0, end, 2**20):
        checksum = zlib.crc32(read(offset, min(2**20, end - offset)), checksum)
    return checksum


def _is_our_output(status: os.stat_result) -> bool:
    """Standard output or error may have been sent to a file in the folder."""
    for descriptor in (1, 2):
        with suppress(OSError):
            if status.st_ino and os.path.samestat(status, os.fstat(descriptor)):
                return True
    return False
