"""Writes by a task, in a thread or on another machine, on behalf of the command that holds the writer lock.

The permit is a receipt, and each writer clears all receipts as it starts and ends. So a task that outlives
its command can commit nothing once another writer has begun.
"""

import secrets
from dataclasses import dataclass
from typing import Any

from graphevent.errors import BusyError
from graphevent.graph.address import Address
from graphevent.graph.batches import write_rows
from graphevent.graph.connection import Store, Transaction


@dataclass(frozen=True)
class Permit:
    address: Address
    token: str

    @classmethod
    def issue(cls, store: Store, count: int) -> list["Permit"]:
        """One for each task, since tasks that shared one would commit in turn."""
        tokens = [secrets.token_hex(12) for _ in range(count)]
        write_rows(store, "write/permits", tokens)
        return [cls(store.address, token) for token in tokens]

    def connect(self) -> Store:
        store = Store(self.address)
        store.guard = self
        return store

    def check(self) -> None:
        """Nothing is left to check at the commit: `write` holds the permit until then."""

    def write(self, store: Store, name: str, /, **parameters: Any) -> None:
        def work(transaction: Transaction) -> None:
            transaction.run(name, **parameters)
            if not transaction.run("write/hold_permit", id=self.token)[0]["held"]:
                raise BusyError("Another writer has run since this command began. Run the command again.")

        store.transact(work)
