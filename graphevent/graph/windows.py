"""Documents out of the graph a window at a time, and their clusters back in.

A document is named here by its `node`, the server's element id, which needs no index to find.
"""

from collections.abc import Sequence
from typing import Any

import polars as pl

from graphevent.graph.connection import Store
from graphevent.graph.frames import read_frame, read_one
from graphevent.tables import DOCUMENTS, conform

# A place in the order of arrival: epoch milliseconds, then id.
Mark = tuple[int, str]
BEFORE_ALL: Mark = (-(2**62), "")

_READ = ("id", "author", "title", "description", "tags", "taken_at", "uploaded_at", "latitude", "longitude")
_CONTENTS: dict[str, Any] = {"node": pl.String} | {name: DOCUMENTS[name] for name in _READ}


def window_ends(store: Store, sizes: Sequence[int]) -> list[Mark]:
    """The last document of each window, when the unclustered ones are cut into these sizes."""
    ends = [BEFORE_ALL]
    for size in sizes:
        (row,) = store.read("read/window_end", arrival=ends[-1][0], id=ends[-1][1], size=size)
        ends.append((row["arrival"], row["id"]))
    return ends[1:]


def unclustered_nodes(store: Store, bounds: tuple[Mark, Mark] | None) -> list[str]:
    """Those after the first mark and up to the second, or all."""
    if not bounds:
        return read_one(store, "read/unclustered_nodes")
    return read_one(store, "read/window_nodes", after=bounds[0], last=bounds[1])


def neighbour_nodes(store: Store, arrival: int, wanted: int, besides: Sequence[str]) -> list[str]:
    """Clustered documents that arrived up to `arrival`, or after it if those are too few."""
    found: list[str] = []
    skipped = set(besides)
    for name in ("read/earlier_nodes", "read/later_nodes"):
        if len(found) < wanted:
            nodes = read_one(store, name, arrival=arrival, limit=wanted - len(found) + len(skipped))
            found += [node for node in nodes if node not in skipped]
    return found[: max(wanted, 0)]


def read_documents(store: Store, nodes: Sequence[str]) -> pl.DataFrame:
    """DOCUMENTS with `node`, in no order, and without labels."""
    return as_read(read_frame(store, "read/document_contents", _CONTENTS, "nodes", nodes))


def as_read(documents: pl.DataFrame) -> pl.DataFrame:
    """With no more of each document than clustering may see."""
    return conform(documents.select(*_CONTENTS), pl.Schema({"node": pl.String(), **DOCUMENTS}))
