"""The cache folder, and writing a file so that nobody ever sees half of it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("GRAPHEVENT_CACHE") or platformdirs.user_cache_dir("graphevent")).absolute()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write, alone in a scratch folder. It replaces `path`, and keeps its permissions."""
    target = path.resolve()
    # Beside the target, so that the last step is a rename.
    with TemporaryDirectory(prefix=".graphevent-", dir=target.parent) as folder:
        partial = Path(folder, f"new{path.suffix.lower()}")
        yield partial
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
