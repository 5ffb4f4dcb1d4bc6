"""Have a private server plan an addition's queries while the addition is under way.

A server that has just started spends half of a small addition on planning some sixty queries, one after
another, on one core. A thread here takes the same list from its far end, so the two meet in the middle.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event, Thread
from typing import Any

import neo4j

from graphevent.errors import DatabaseError
from graphevent.graph.address import Address
from graphevent.graph.connection import Store, Transaction
from graphevent.graph.failures import DRIVER_ERRORS
from graphevent.graph.queries import query_text

# A line for each query, in order of use: its name, whether it follows a write, and blank parameters. A plan
# is kept for those two facts and the parameters' types. `python -m benchmarks.addition_queries` writes it.
ADDITION_QUERIES = Path(__file__).with_name("addition_queries.json")


@contextmanager
def planning_ahead(address: Address) -> Iterator[None]:
    """It changes nothing in the graph, and a failure only loses the time saved."""
    has_ended = Event()

    def plan_all() -> None:
        with suppress(DatabaseError, *DRIVER_ERRORS), Store(address) as store:
            for query in reversed(json.loads(ADDITION_QUERIES.read_bytes())):
                if not has_ended.is_set():
                    plan(store, *query)

    if address.private:
        Thread(target=plan_all, daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()


def plan(store: Store, name: str, follows_write: bool, parameters: dict[str, Any]) -> None:
    with store.begin(neo4j.WRITE_ACCESS) as never_committed:
        transaction = Transaction(never_committed)
        if follows_write:
            transaction.run_text("CREATE ()")
        transaction.run_text(f"EXPLAIN {query_text(name)}", parameters)
