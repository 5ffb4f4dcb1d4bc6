"""The cache folder, and writing a file so that nobody ever sees half of it."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from graphevent.disk import is_full
from graphevent.errors import InputError
from graphevent.scratch import scratch_folder

_RENAME_PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 2) if os.name == "nt" else ()


def cache_folder() -> Path:
    return Path(os.environ.get("GRAPHEVENT_CACHE") or platformdirs.user_cache_dir("graphevent")).absolute()


@contextmanager
def writing_cache() -> Iterator[None]:
    """Around whatever adds to the cache folder, so that a failure says how to use another."""
    try:
        yield
    except OSError as error:
        cause = "its disk is full" if is_full(error) else error.strerror or error
        raise InputError(
            f"Cannot write to the cache folder {cache_folder()}: {cause}. Mend that, or set GRAPHEVENT_CACHE "
            "to another folder."
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write, alone in a scratch folder. It replaces `path`, and keeps its permissions."""
    target = path.resolve()
    # Beside the target, so that the last step is a rename.
    with scratch_folder(target.parent) as folder:
        partial = folder / f"new{path.suffix.lower()}"
        yield partial
        if target.exists():
            shutil.copymode(target, partial)
        rename(partial, target)


def rename(source: Path, target: Path) -> None:
    """Replace `target`. On Windows this fails while a reader or an antivirus program has either one open."""
    for pause in _RENAME_PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)
