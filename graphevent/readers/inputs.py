"""What the user named -> the files in it: folders are walked and zip archives are opened."""

import os
import shutil
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from graphevent.errors import InputError
from graphevent.graph.server.folder import is_workspace
from graphevent.readers import limits
from graphevent.readers.following.parts import WholeFile
from graphevent.readers.source import Source

ZIP_MAGIC = b"PK\x03\x04"
_WORKBOOK_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}
# What Windows says of a name that no file can have, such as a pattern that matched none.
_INVALID_NAME = 123


class Inputs:
    """Finds the files of one load. Archives stay open until `stack` closes."""

    def __init__(self, stack: ExitStack, scratch: Path) -> None:
        self._stack, self._scratch = stack, scratch
        self._members: dict[str, list[Source]] = defaultdict(list)
        self.paths: set[Path] = set()

    def files(self, given: str | os.PathLike[str]) -> list[Source]:
        path = Path(given).expanduser()
        try:
            found_in = printable_name(path) if path.is_dir() else None
            found = [self._file(file, found_in) for file in (self._walk(path) if found_in else [path])]
        except OSError as error:
            if isinstance(error, FileNotFoundError) or getattr(error, "winerror", 0) == _INVALID_NAME:
                raise InputError(f"{printable_name(path)} does not exist. Check the path.") from None
            name = printable_name(error.filename or path)
            raise InputError(f"{name} cannot be read ({error.strerror}). Check its permissions.") from None
        files = [file for source in found for file in self._unzipped(source)]
        if not files:
            raise InputError(f"{printable_name(path)} holds no files. Name the export itself.")
        return files

    def watched(self, given: Source | WholeFile) -> list[Source]:
        if isinstance(given, Source):
            return [given]
        try:
            source = self._file(given.path, given.found_in)
        except OSError as error:
            raise InputError(f"{given.name} cannot be read ({error.strerror}).") from None
        source.name = given.name
        return self._unzipped(source)

    def _walk(self, folder: Path) -> Iterator[Path]:
        for path in sorted(path for path in folder.iterdir() if not is_hidden(path.name)):
            if path.is_file():
                yield path
            elif path.is_dir() and not path.is_symlink() and not self._is_ours(path):
                yield from self._walk(path)

    def _is_ours(self, folder: Path) -> bool:
        """`graphevent run .` must not read the database, logs and password that its first run left."""
        return folder.samefile(self._scratch.parent) or is_workspace_part(folder)

    def _file(self, path: Path, found_in: str | None = None) -> Source:
        name = printable_name(path)
        if path.is_fifo():
            # A pipe can be read only once, and recognising a format takes a second look.
            handle, copy = tempfile.mkstemp(dir=self._scratch)
            with path.open("rb") as pipe, os.fdopen(handle, "wb") as file:
                shutil.copyfileobj(pipe, file)
            path = Path(copy)
        else:
            self.paths.add(path.resolve())
        beside = partial(self._beside, path)
        return Source(name, path.stat().st_size, lambda: path.open("rb"), found_in, path, beside)

    def _beside(self, path: Path, name: str) -> list[Source]:
        places = [path.with_name(name)]
        if name.endswith("_information.json"):
            # Facebook and Instagram keep the owner's profile in another branch of the download.
            tops, folders = path.absolute().parents[1:3], ("*_information", "*_information/*")
            places += [file for top in tops for folder in folders for file in top.glob(f"{folder}/{name}")]
        return [self._file(place) for place in places if place.is_file()]

    def _in_archives(self, archive: str, folder: str, name: str) -> list[Source]:
        """A large export comes as several archives, with the owner's profile in only one."""
        members = self._members[name]
        beside = [member for member in members if member.name == f"{folder}/{name}"]
        return beside or [member for member in members if member.found_in == archive] or members

    def _unzipped(self, source: Source) -> list[Source]:
        with source.damage_explained(), source.open_raw() as raw:
            if raw.read(4) != ZIP_MAGIC or source.path is None:
                return [source]
        archive = self._stack.enter_context(open_zip(source, source.path))
        if _WORKBOOK_PARTS.intersection(archive.namelist()):
            archive.close()
            return [source]
        members = []
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
            path = PurePosixPath(entry.filename)
            if entry.is_dir() or any(is_hidden(part) for part in path.parts if part != ".."):
                continue
            name = f"{source.name}/{printable_name(path)}"
            opener = partial(_open_member, archive, entry, name)
            companions = partial(self._in_archives, source.name, name.rpartition("/")[0])
            members.append(Source(name, entry.compress_size, opener, source.name, None, companions))
            self._members[path.name].append(members[-1])
        return members


def open_zip(source: Source, path: Path) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"{source.name} is a damaged zip file ({error}). Fetch it again.") from None
    # zipfile never yields more than an entry declares.
    limits.check_expansion(source.name, source.size, sum(entry.file_size for entry in archive.infolist()))
    return archive


def _open_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> IO[bytes]:
    try:
        return archive.open(entry)
    except (RuntimeError, ValueError):
        raise InputError(f"{name} is encrypted, or packed in an unknown way. Unpack it first.") from None


def is_workspace_part(folder: Path) -> bool:
    return is_workspace(folder) or (folder.name in ("neo4j", "rejects") and is_workspace(folder.parent))


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def printable_name(path: str | os.PathLike[str]) -> str:
    name = os.fsencode(path).decode("utf-8", "replace")
    return "".join(letter if letter.isprintable() else "?" for letter in name)
