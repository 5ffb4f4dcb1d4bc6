"""A workspace's folder and its format version."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from graphevent.errors import InputError
from graphevent.files import replacing

FORMAT = 1
_MARKER = "graphevent.json"
_COUNTS = "neo4j/counts.json"
_WIPE = "neo4j/wipe.json"


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as partial:
        partial.write_text(json.dumps(value) + "\n", encoding="utf-8")


def is_workspace(folder: Path) -> bool:
    marker = folder / _MARKER
    if not marker.is_file():
        return False
    try:
        version = int(json.loads(marker.read_bytes())["format"])
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{marker} is damaged or not ours. Name another folder with --workspace, or restore the file: "
            f'it should read {{"format": {FORMAT}}}.'
        ) from None
    if version > FORMAT:
        raise InputError(
            f"The workspace {folder} has format version {version}, and this graphevent reads up to {FORMAT}. "
            "Upgrade graphevent."
        )
    return True


def create_workspace(folder: Path) -> None:
    if is_workspace(folder):
        return
    if folder.is_file():
        raise InputError(f"The workspace {folder} is a file. Name a folder with --workspace.")
    if (folder / "neo4j").exists() and not is_workspace(folder):
        raise InputError(f"{folder / 'neo4j'} is not graphevent's. Name another folder with --workspace.")
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / _MARKER, {"format": FORMAT})


def remove_workspace(folder: Path, made: list[Path]) -> None:
    """Undo `create_workspace` and a first start. `made` are the folders that were not there before."""
    shutil.rmtree(folder / "neo4j", ignore_errors=True)
    with suppress(OSError):
        (folder / _MARKER).unlink()
        for empty in made:
            empty.rmdir()


def private_folder(folder: Path) -> Path:
    """Make a folder that neither other users nor Git will read."""
    folder.mkdir(mode=0o700, exist_ok=True)
    folder.chmod(0o700)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_text("*\n", encoding="utf-8")
    return folder


def remember_counts(folder: Path, counts: dict[str, Any] | None) -> None:
    """Keep the graph's counts for `status` to show while the server is stopped. None forgets them."""
    with suppress(OSError):
        (folder / _COUNTS).unlink(missing_ok=True)
        if counts is not None:
            write_json(folder / _COUNTS, counts)


def owe_wipe(folder: Path, command: str, request: object) -> None:
    """Record that `command` is about to delete what must then be wiped from the files."""
    write_json(folder / _WIPE, {"command": command, "request": request})


def owed_wipe(folder: Path) -> dict[str, Any] | None:
    try:
        return {"command": "forget", "request": None, **json.loads((folder / _WIPE).read_bytes())}
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, TypeError):
        return {"command": "forget", "request": None}


def clear_wipe(folder: Path) -> None:
    (folder / _WIPE).unlink()


def last_counts(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / _COUNTS).read_bytes()))
    except (OSError, ValueError):
        return {}
