"""Taking turns with a `watch`, which would otherwise rewrite the events under every reader and writer.

Each of them has a transaction open with a ticket in its metadata. The server numbers transactions as they
begin, and that is the order of turns. A ticket dies with its holder's connection.
"""

import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar

import neo4j

from graphevent.graph.connection import Row, Store, Transaction
from graphevent.graph.failures import DRIVER_ERRORS

WATCH = "watch"
# Seconds. Someone who is suspended must not hold up the others for good.
LONGEST_WAIT = 600.0
_PAUSE = 0.1

_has_turn = ContextVar("has_turn", default=False)


def ticket(token: str, command: str) -> dict[str, str]:
    return {"graphevent_ticket": token, "command": command}


def is_watch(metadata: Mapping[str, str]) -> bool:
    return metadata.get("command") == WATCH


def queue(store: Store) -> list[Row]:
    """This database's transactions that hold a ticket or the lock, oldest first."""
    # As a write, so that a cluster sends it to the member that holds the locks.
    mark = {"graphevent_look": secrets.token_hex(8)}
    with store.begin(neo4j.WRITE_ACCESS, metadata=mark) as transaction:
        rows = Transaction(transaction).run("read/transactions")
    here = {row["database"] for row in rows if row["metadata"] == mark}
    marks = {"graphevent_ticket", "graphevent_lock"}
    rows = [row for row in rows if row["database"] in here and marks & row["metadata"].keys()]
    return sorted(rows, key=lambda row: int(row["id"].rpartition("-")[2]))


def others_wait(store: Store) -> bool:
    """For the holder of the lock."""
    return len(store.retry(lambda: queue(store))) > 1


def wait_for_earlier(
    store: Store, token: str, counts: Callable[[Mapping[str, str]], bool] = lambda metadata: True
) -> None:
    deadline = time.monotonic() + LONGEST_WAIT
    while time.monotonic() < deadline:
        tickets = [row["metadata"] for row in queue(store) if not row["status"].startswith("Terminated")]
        tokens = [one.get("graphevent_ticket") for one in tickets]
        if token not in tokens or not any(map(counts, tickets[: tokens.index(token)])):
            return
        time.sleep(_PAUSE)


@contextmanager
def reading_turn(store: Store) -> Iterator[None]:
    """Wait for the end of a watch's batch, and keep it from beginning the next. Blocks may nest."""
    if store.guard or _has_turn.get():
        yield
        return
    token = secrets.token_hex(12)
    held = ExitStack()
    try:
        # Without a turn the reader is still told if the events change under it.
        with suppress(*DRIVER_ERRORS):
            held.enter_context(store.begin(neo4j.WRITE_ACCESS, timeout=0, metadata=ticket(token, "read")))
            wait_for_earlier(store, token, is_watch)
        _has_turn.set(True)
        yield
    finally:
        _has_turn.set(False)
        with suppress(*DRIVER_ERRORS):
            held.close()
