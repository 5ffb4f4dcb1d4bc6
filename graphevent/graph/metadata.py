"""The one (:Graphevent) node: format version, unfinished stages, and whatever stages wish to remember.

Add a key by writing it: `update_metadata(store, model=digest, merge_theta=0.9)`. None removes a key.
To change it together with other writes, run "write/metadata" with `values` in their transaction.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from graphevent.errors import DatabaseError
from graphevent.graph.connection import Row, Store
from graphevent.graph.notes import write_notes

FORMAT = 1


def read_metadata(store: Store) -> Row:
    """Empty for a database that graphevent has not written to."""
    rows = store.read("read/metadata")
    metadata: Row = rows[0]["metadata"] if rows else {}
    if metadata.get("format", FORMAT) > FORMAT:
        raise DatabaseError(
            f"The graph has format version {metadata['format']}, and this graphevent reads up to {FORMAT}. "
            "Upgrade graphevent."
        )
    return metadata


def update_metadata(store: Store, **values: Any) -> None:
    store.write("write/metadata", values=values)


def unfinished_stages(store: Store) -> list[str]:
    """The stages that are running now, or that were interrupted and not run again."""
    return list(read_metadata(store).get("unfinished", []))


@contextmanager
def unfinished(store: Store, stage: str, **notes: str) -> Iterator[None]:
    """Record the stage as unfinished, and keep its `notes`, until the block ends without an error."""
    write_notes(store, notes, unfinished=sorted({*unfinished_stages(store), stage}))
    yield
    others = [name for name in unfinished_stages(store) if name != stage]
    write_notes(store, dict.fromkeys(notes), unfinished=others or None)
