"""The cache folder, and writing a file so that nobody ever sees half of it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from graphevent.scratch import scratch_folder


def cache_folder() -> Path:
    return Path(os.environ.get("GRAPHEVENT_CACHE") or platformdirs.user_cache_dir("graphevent")).absolute()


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
        partial.replace(target)
