"""The files that users ask us to write."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphevent.errors import InputError
from graphevent.files import replacing
from graphevent.graph.connection import Store
from graphevent.graph.inputs import refuse_overwriting_input

# What a workspace keeps in its folder, which may also hold a user's own files.
_MARKER = "graphevent.json"
_WORKSPACE_PARTS = {_MARKER, "neo4j", "rejects", "browser"}


def output_path(store: Store, file: str | os.PathLike[str]) -> Path:
    """Refuse a file that cannot be written, that was loaded, or that is a workspace's own."""
    path = Path(file).expanduser()
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file that can be replaced. Choose another name.")
    target = path.resolve()
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Make it, or choose another name.")
    for part in (target, *target.parents):
        if part.name.lower() in _WORKSPACE_PARTS and (part.parent / _MARKER).is_file():
            raise InputError(
                f"{path} is among the files of the workspace {part.parent}. Choose another name."
            )
    refuse_overwriting_input(store, path)
    return path


@contextmanager
def writing_to(path: Path) -> Iterator[Path]:
    """As `replacing`, with a plain message for a full disk or a folder that is read-only."""
    try:
        with replacing(path) as partial:
            yield partial
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Mend that, or choose another folder."
        ) from None
