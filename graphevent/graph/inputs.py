"""What a graph was loaded from: hashes of paths, so that no output replaces one, and counts of rows."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from graphevent.errors import InputError
from graphevent.graph.connection import Store
from graphevent.graph.state import read_note, update_state

COUNTS = ("rows", "documents", "comments", "repeated", "not_posts", "rejected", "private", "deleted")


def _keys(path: Path) -> set[str]:
    """Its path holds while a file grows, and its name and size when its folder is moved."""
    path = path.resolve()
    keys = [str(path), *([f"{path.name} {path.stat().st_size}"] if path.is_file() else [])]
    # Folded, since most users' disks ignore letter case.
    return {hashlib.sha256(os.fsencode(key.casefold())).hexdigest()[:16] for key in keys}


def _known(store: Store) -> set[str]:
    return set((read_note(store, "inputs") or "").split())


def remember_inputs(store: Store, paths: Iterable[Path]) -> None:
    keys = {key for path in paths for key in _keys(path)}
    if keys and not keys <= (known := _known(store)):
        update_state(store, {"inputs": " ".join(sorted(known | keys))})


def refuse_overwriting_input(store: Store, path: Path) -> None:
    if path.exists() and _keys(path) & _known(store):
        raise InputError(
            f"This workspace was loaded from {path}, which writing there would destroy. Name another file."
        )


def _counts_by_input(store: Store) -> dict[str, list[int]]:
    return json.loads(read_note(store, "input_counts") or "{}")


def remember_counts(store: Store, counts: Mapping[str, list[int]]) -> None:
    """COUNTS for each input's checksum. A second reading counts only if it has left less out as private."""
    known, private = _counts_by_input(store), COUNTS.index("private")
    new = {key: row for key, row in counts.items() if key not in known or row[private] < known[key][private]}
    if new:
        update_state(store, {"input_counts": json.dumps(known | new, sort_keys=True)})


def read_counts(store: Store) -> dict[str, int]:
    """The number of different `inputs`, and the sums of their COUNTS."""
    rows = _counts_by_input(store).values()
    return {"inputs": len(rows)} | {
        name: sum(row[place] for row in rows) for place, name in enumerate(COUNTS)
    }
