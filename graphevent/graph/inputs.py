"""The files that a graph was loaded from, so that no output replaces one. Only hashes of paths are kept."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from graphevent.errors import InputError
from graphevent.graph.connection import Store
from graphevent.graph.state import read_note, update_state


def _key(path: Path) -> str:
    # Folded, since most users' disks ignore letter case.
    return hashlib.sha256(os.fsencode(str(path.resolve()).casefold())).hexdigest()[:16]


def _known(store: Store) -> set[str]:
    return set((read_note(store, "inputs") or "").split())


def remember_inputs(store: Store, paths: Iterable[Path]) -> None:
    keys = set(map(_key, paths))
    if keys and not keys <= (known := _known(store)):
        update_state(store, {"inputs": " ".join(sorted(known | keys))})


def refuse_overwriting_input(store: Store, path: Path) -> None:
    if path.exists() and _key(path) in _known(store):
        raise InputError(
            f"This workspace was loaded from {path}, which writing there would destroy. Name another file."
        )
