"""The writer lock: an open transaction that holds one key of a uniqueness constraint.

It is never committed, so it leaves no node, blocks no reader and dies with its holder's connection.
"""

import getpass
import os
import secrets
import socket
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime

import neo4j

from graphevent.errors import BusyError, DatabaseError
from graphevent.graph import turns
from graphevent.graph.connection import Row, Store, Transaction
from graphevent.graph.failures import DRIVER_ERRORS, DiskError, UnreachableError

# A dead holder's lock is free within some 40 ms.
_GRACE_SECONDS = 0.3


def _lock_transactions(store: Store) -> list[Row]:
    return [row for row in turns.queue(store) if "graphevent_lock" in row["metadata"]]


def _is_blocked(row: Row) -> bool:
    return str(row["status"]).startswith("Blocked")


def _holder(rows: list[Row]) -> str | None:
    holders = (row for row in rows if not _is_blocked(row) and not row["status"].startswith("Terminated"))
    return next((row["metadata"]["holder"] for row in holders), None)


def current_writer(store: Store) -> str | None:
    """Who holds the lock, in words."""
    return _holder(store.retry(lambda: _lock_transactions(store)))


def _describe(command: str) -> str:
    user = "unknown"
    with suppress(OSError, KeyError):
        user = getpass.getuser()
    since = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
    return (
        f"`graphevent {command}` (process {os.getpid()} of {user} on {socket.gethostname()}, since {since})"
    )


class WriterLock:
    def __init__(self, store: Store, command: str) -> None:
        self._store = store
        self._token = secrets.token_hex(12)
        self._metadata = {"graphevent_lock": self._token, "holder": _describe(command)}
        self._metadata |= turns.ticket(self._token, command)
        self._open = ExitStack()
        self._transaction: Transaction | None = None
        self._released = False
        self._mutex = threading.Lock()

    def acquire(self) -> None:
        self._store.retry(self._take)
        # Each writer clears all receipts and leaves its own, so ours shows that nobody came between.
        self._store.write("write/clear_receipts", keep=[self._token])

    def check(self) -> None:
        """Called before each commit. A lock lost with its connection is retaken if nobody has written."""
        with self._mutex:
            if self._released:
                raise BusyError("The writer lock was given up before this write. Run the command again.")
            if self._transaction:
                with suppress(*DRIVER_ERRORS):
                    self._transaction.run("read/ping")
                    return
            self._drop()
            # The server may not have noticed yet that our old connection is dead.
            self._terminate([row for row in _lock_transactions(self._store) if self._is_ours(row)])
            if not self._take().run("read/receipt", id=self._token):
                self._released = True
                raise BusyError(
                    "The connection dropped, and another writer has run since. Run the command again."
                )

    def release(self) -> None:
        with self._mutex:
            self._released = True
            self._drop()

    def _is_ours(self, row: Row) -> bool:
        return bool(row["metadata"]["graphevent_lock"] == self._token)

    def _drop(self) -> None:
        self._transaction = None
        with suppress(*DRIVER_ERRORS):
            self._open.close()

    def _terminate(self, rows: list[Row]) -> None:
        if rows:
            with self._store.begin(neo4j.WRITE_ACCESS) as transaction:
                Transaction(transaction).run("write/terminate", ids=[row["id"] for row in rows])

    def _take(self) -> Transaction:
        self._drop()
        begun = self._store.begin(neo4j.WRITE_ACCESS, timeout=0, metadata=self._metadata)
        transaction = Transaction(self._open.enter_context(begun))
        if turns.is_watch(self._metadata):
            turns.wait_for_earlier(self._store, self._token)
        began, is_queued = time.monotonic(), False
        # Neo4j has no "try lock", and a timeout would also end the lock once won. So one thread asks,
        # and this one ends the transaction if the server shows it blocked.
        with ThreadPoolExecutor(1) as pool:
            asked = pool.submit(transaction.run, "write/lock")
            while not wait([asked], _GRACE_SECONDS).done:
                rows = _lock_transactions(self._store)
                # A watch holds the lock for one batch, and then lets those go first who wait for it.
                is_queued |= any(turns.is_watch(row["metadata"]) for row in rows if not self._is_ours(row))
                if is_queued and time.monotonic() < began + turns.LONGEST_WAIT:
                    continue
                if blocked := [row for row in rows if self._is_ours(row) and _is_blocked(row)]:
                    self._terminate(blocked)
                    wait([asked])
                    self._drop()
                    raise BusyError(
                        f"The database is being written by {_holder(rows) or 'another user of this server'}. "
                        "Wait for it to finish, or stop it, and try again."
                    )
            asked.result()
        self._transaction = transaction
        return transaction


@contextmanager
def locked(store: Store, command: str) -> Iterator[None]:
    """Guard every write of the block with the lock, or raise BusyError naming its holder."""

    def clear_receipts() -> None:
        store.transact(lambda transaction: transaction.run("write/clear_receipts", keep=[]), receipt=False)

    lock = WriterLock(store, command)
    try:
        lock.acquire()
        store.guard = lock
        try:
            yield
        except (UnreachableError, DiskError):
            raise  # The next writer clears the receipts, as it does after a kill.
        except Exception:
            with suppress(DatabaseError):
                clear_receipts()
            raise
        clear_receipts()
    finally:
        lock.release()
        store.guard = None
