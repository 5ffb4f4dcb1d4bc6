"""Temporary folders, and the servers in them, which go however the command ends.

Each folder has a claim: a file that says where it is, beside a lock that its maker holds. A claim whose lock
is free was left by a killed process, and the next command's `sweep` removes its folder.

Example:
    with scratch_folder() as folder:
        (folder / "rows.parquet").write_bytes(rows)
"""

import atexit
import errno
import os
import secrets
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import platformdirs

from graphevent.disk import is_full
from graphevent.errors import DatabaseError, InputError

_PREFIX = ".graphevent-scratch-"
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]

# This process's folders, each with its claims.
_held: dict[Path, list[Path]] = {}


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A private, empty folder in `parent`, or in TMPDIR. If it becomes a workspace, its server ends with it.

    Name a `parent` for files that will be renamed into it.
    """
    if parent is None:
        sweep()
    folder = Path(parent or tempfile.gettempdir()).resolve() / f"{_PREFIX}{secrets.token_hex(8)}"
    with ExitStack() as stack:
        stack.enter_context(removing_on_signals())
        claims = _held[folder] = []
        stack.callback(_held.pop, folder, None)
        for place in _claim_places():
            # One place is enough, and work on a good disk must not fail because another is full.
            with suppress(OSError):
                _claim(folder, place, claims, stack)
        stack.callback(_remove, folder, claims)
        stack.enter_context(_explaining_full_disk(folder, in_tmpdir=parent is None))
        # On Windows 0o700 is an access list, which a file would take along when it is renamed into place.
        folder.mkdir(mode=0o777 if parent and os.name == "nt" else 0o700)
        yield folder


def is_scratch(folder: Path) -> bool:
    return folder.name.startswith(_PREFIX)


def sweep() -> None:
    """Remove what killed processes left behind."""
    ours = {folder.name for folder in list(_held)}
    for place in _claim_places():
        with suppress(OSError):
            for name in {path.stem for path in place.glob(f"{_PREFIX}*.claim")} - ours:
                _remove_if_abandoned(place / f"{name}.claim")


def remove_held() -> None:
    """For a process that is about to end without unwinding."""
    for folder, claims in list(_held.items()):
        _remove(folder, claims)


@contextmanager
def removing_on_signals() -> Iterator[None]:
    """Have SIGTERM and SIGHUP remove our folders before they end the process, unless a program handles them.

    Only the main thread may set handlers. If other threads alone make folders, `sweep` removes them later.
    """
    main = threading.current_thread() is threading.main_thread()
    taken = [number for number in _ENDING_SIGNALS if main and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, _on_ending_signal)
    try:
        yield
    finally:
        for number in taken:
            with suppress(ValueError):  # Another thread has closed the block.
                if signal.getsignal(number) is _on_ending_signal:
                    signal.signal(number, signal.SIG_DFL)


@contextmanager
def _explaining_full_disk(folder: Path, *, in_tmpdir: bool) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt | DatabaseError) or not is_full(error):
            raise
        if not in_tmpdir:
            # The caller knows which file this was for.
            raise OSError(errno.ENOSPC, "the disk is full", str(folder.parent)) from None
        named = getattr(error, "filename2", None) or getattr(error, "filename", None)
        if named and not Path(named).is_relative_to(folder):
            raise InputError(f"Cannot write {named}: the disk is full. Free some space.") from None
        raise InputError(
            f"The disk that holds the temporary folder {folder.parent} is full. Free some space, or set "
            "TMPDIR to a folder on another disk, and run the command again."
        ) from None


def _on_ending_signal(number: int, _: object) -> None:
    try:
        remove_held()
    finally:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        os._exit(128 + number)  # A container's first process is not ended by its own signal.


def _claim_places() -> Iterator[Path]:
    """The first is found whatever TMPDIR the next command has; the second serves if home is read-only."""
    yield platformdirs.user_state_path("graphevent")
    with suppress(OSError):
        yield Path(tempfile.gettempdir())


def _claim(folder: Path, place: Path, claims: list[Path], stack: ExitStack) -> None:
    from filelock import FileLock

    claim = place / f"{folder.name}.claim"
    lock = claim.with_suffix(".lock")
    place.mkdir(parents=True, exist_ok=True)
    stack.callback(_unlink, lock)
    stack.enter_context(FileLock(lock, mode=0o600, thread_local=False))
    claims.append(claim)
    claim.touch(mode=0o600)
    claim.write_bytes(os.fsencode(folder.parent))


def _remove_if_abandoned(claim: Path) -> None:
    from filelock import FileLock

    with suppress(OSError, ValueError):
        if os.name == "posix" and claim.lstat().st_uid != os.getuid():
            return
        with FileLock(claim.with_suffix(".lock"), mode=0o600, blocking=False), suppress(FileNotFoundError):
            # The claim gives only the parent, so nothing but a scratch folder can ever be removed.
            _remove(Path(os.fsdecode(claim.read_bytes()), claim.stem), [claim])
        _unlink(claim.with_suffix(".lock"))


def _remove(folder: Path, claims: list[Path]) -> None:
    if os.path.isdir(folder / "neo4j"):  # noqa: PTH112 (Path.is_dir raises where it may not look.)
        from graphevent.graph.server.local import LocalServer

        LocalServer(folder).kill()
    # Another thread may still be adding files.
    for _ in range(3):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.lexists(folder):
            for claim in claims:
                _unlink(claim)
                _unlink(claim.with_suffix(".lock"))
            return


def _unlink(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


atexit.register(remove_held)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_held.clear)
