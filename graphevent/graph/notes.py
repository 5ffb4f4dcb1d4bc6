"""Values too large for the metadata node, which every command reads. Each has a node of its own."""

from collections.abc import Mapping
from typing import Any

from graphevent.graph.connection import Store, Transaction


def read_note(store: Store, name: str) -> Any:
    return next((row["content"] for row in store.read("read/note", id=name)), None)


def write_notes(store: Store, notes: Mapping[str, str | bytes | None], **metadata: Any) -> None:
    """Change notes and metadata in one transaction. None removes either."""

    def work(transaction: Transaction) -> None:
        for name, content in notes.items():
            transaction.run("write/note", id=name, content=content)
        transaction.run("write/metadata", values=metadata)

    store.transact(work)
