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
# Among the inputs of a migrated graph, since format 1 recorded none.
UNRECORDED = "unrecorded"
_NEVER_READ = (".html", ".htm", ".svg", ".graphml", ".gexf", ".geojson")
_OUR_NAMES = (b"event_id", b"representatives", b'"format_version"')
_GLANCE = 2**16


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
    known = _known(store) if path.is_file() else set()
    if _keys(path) & known:
        raise InputError(
            f"This workspace was loaded from {path}, which writing there would destroy. Name another file."
        )
    if UNRECORDED in known and not _looks_like_our_output(path):
        raise InputError(
            f"{path} may have been loaded into this workspace by an earlier release, which kept no record of "
            "that. Name another file, or delete this one first."
        )


def _looks_like_our_output(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(_GLANCE)
        # Parquet names its columns at the end.
        file.seek(max(path.stat().st_size - _GLANCE, 0))
        ends = start + file.read()
    return path.suffix.lower() in _NEVER_READ or any(mark in ends for mark in _OUR_NAMES)


def _counts_by_input(store: Store) -> dict[str, list[int]]:
    return json.loads(read_note(store, "input_counts") or "{}")


def remember_counts(store: Store, counts: Mapping[str, list[int]]) -> None:
    """COUNTS for each input's checksum. A second reading counts only if it has left less out as private."""
    known, private = _counts_by_input(store), COUNTS.index("private")
    new = {key: row for key, row in counts.items() if key not in known or row[private] < known[key][private]}
    if new:
        update_state(store, {"input_counts": json.dumps(known | new, sort_keys=True)})


def add_watched_counts(store: Store, counts: list[int]) -> None:
    """All lines that `watch` has read count as one input."""
    known = _counts_by_input(store)
    total = [one + other for one, other in zip(known.get("watch", [0] * len(COUNTS)), counts, strict=True)]
    update_state(store, {"input_counts": json.dumps(known | {"watch": total}, sort_keys=True)})


def read_counts(store: Store) -> dict[str, int]:
    """The number of different `inputs`, and the sums of their COUNTS."""
    rows = _counts_by_input(store).values()
    return {"inputs": len(rows)} | {
        name: sum(row[place] for row in rows) for place, name in enumerate(COUNTS)
    }
