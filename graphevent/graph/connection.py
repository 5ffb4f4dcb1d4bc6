"""A connection to one database: named queries, in transactions that are retried and commit once.

Example:
    with Store(address) as store, writing(store, "cluster"):
        store.write("write/one_statement", id="a")
        store.transact(lambda tx: [tx.run("write/first"), tx.run("write/second")])
"""

import copy
import logging
import random
import secrets
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any, Protocol, Self, TypeVar

import neo4j

from graphevent.graph import failures
from graphevent.graph.address import Address
from graphevent.graph.queries import query_text

Row = dict[str, Any]
Outcome = TypeVar("Outcome")

# Seconds for which a passing failure is retried. Nothing restarts a private server under a command.
_PATIENCE = {"shared": 30.0, "private": 3.0}
_LEAST_ATTEMPTS = 6

# The driver logs each failure that we go on to retry or explain.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


@contextmanager
def _interrupts_first() -> Iterator[None]:
    """Interrupted in mid-read, the driver may fail in its own clean-up. That must not hide the Ctrl-C."""
    earlier = sys.exception()
    try:
        yield
    except Exception as error:
        cause = error.__context__
        while cause and cause is not earlier:
            if isinstance(cause, KeyboardInterrupt):
                raise cause from None
            cause = cause.__context__
        raise


class Guard(Protocol):
    def check(self) -> None:
        """Raise unless this process may commit."""


class _Unprinted(list[Any]):
    """The driver prints each parameter for its log, even with logging off: a fifth of a write's cost."""

    def __repr__(self) -> str:
        return "[...]"


class Transaction:
    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def run(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run `cypher/NAME.cypher`. Values are the driver's own: see `plain` for Python's."""
        return self.run_text(query_text(name), parameters)

    def run_text(self, cypher: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        """Run Cypher that a user or a test wrote."""
        values = {
            name: _Unprinted(value) if type(value) is list else value
            for name, value in (parameters or {}).items()
        }
        result = self._transaction.run(cypher, values)
        keys = result.keys()
        return [dict(zip(keys, record, strict=True)) for record in result]


class Store:
    """Safe to share between threads. It connects at the first query."""

    def __init__(self, address: Address) -> None:
        self.address = address
        # The writer lock, while this connection holds it.
        self.guard: Guard | None = None
        self._reached = False
        # On a cluster, these make each read see our earlier writes.
        self._bookmarks = None if address.private else neo4j.GraphDatabase.bookmark_manager()
        try:
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.username, address.password) if address.password else None,
                connection_timeout=10,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ValueError, *failures.DRIVER_ERRORS) as error:
            raise failures.explain(error, address) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._driver.close()

    def for_threads(self) -> Self:
        """The same connection, tied to the present lock: a thread that outlives Ctrl-C can commit nothing."""
        return copy.copy(self)

    def read(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.snapshot(lambda transaction: transaction.run(name, **parameters))

    def write(self, name: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: transaction.run(name, **parameters))

    def run_text(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> list[Row]:
        """Run Cypher that a user or a test wrote. Without `write`, the server refuses any change."""

        def work(transaction: Transaction) -> list[Row]:
            return transaction.run_text(cypher, parameters)

        # No receipt: the statement may be a change of schema, which can share a transaction with nothing.
        return self.transact(work, receipt=False) if write else self.snapshot(work)

    def snapshot(self, work: Callable[[Transaction], Outcome]) -> Outcome:
        """Run `work` in one read transaction. It may be called more than once."""

        def attempt() -> Outcome:
            with self.begin(neo4j.READ_ACCESS) as transaction:
                return work(Transaction(transaction))

        return self.retry(attempt)

    def transact(self, work: Callable[[Transaction], Outcome], *, receipt: bool = True) -> Outcome:
        """Run `work` in one write transaction. It may be called more than once, and commits at most once.

        A commit whose answer is lost may still have happened. Under the writer lock each transaction
        therefore leaves a receipt, which the next attempt looks for, so `work` is free to CREATE.
        """
        guard = self.guard
        token = secrets.token_hex(12) if guard and receipt else None
        in_doubt: list[Outcome] = []

        def attempt() -> Outcome:
            with self.begin(neo4j.WRITE_ACCESS) as raw:
                transaction = Transaction(raw)
                if token and transaction.run("write/receipt", id=token)[0]["seen"]:
                    return in_doubt[-1]
                outcome = work(transaction)
                if guard:
                    guard.check()
                in_doubt[:] = [outcome]
                try:
                    self.commit(raw)
                except neo4j.exceptions.IncompleteCommit as error:
                    if not token:
                        raise failures.explain(error, self.address) from None
                    raise
                return outcome

        return self.retry(attempt)

    def commit(self, transaction: neo4j.Transaction) -> None:
        """Every write passes through here, which is where tests place their faults."""
        transaction.commit()

    @contextmanager
    def begin(self, access: str, **settings: Any) -> Iterator[neo4j.Transaction]:
        """One transaction, rolled back unless committed."""
        session = self._driver.session(
            database=self.address.database,
            default_access_mode=access,
            bookmark_manager=self._bookmarks,
            fetch_size=-1,
        )
        with _interrupts_first(), closing(session):
            try:
                with _interrupts_first():
                    transaction = session.begin_transaction(**settings)
                    self._reached = True
                    yield transaction
            except KeyboardInterrupt:
                # A rollback would wait for the running statement; dropping the connection does not.
                # Only the asynchronous session has this as a public `cancel`.
                session._handle_cancellation()
                raise

    def retry(self, attempt: Callable[[], Outcome]) -> Outcome:
        patience = _PATIENCE["private" if self.address.private else "shared"]
        first_failure, attempts = None, 0
        while True:
            attempts += 1
            try:
                return attempt()
            except BufferError:
                # The driver cannot grow its buffer while a profiler, such as Dask's, holds its frame.
                if attempts >= _LEAST_ATTEMPTS:
                    raise
            except failures.DRIVER_ERRORS as error:
                first_failure = first_failure or time.monotonic()
                spent = time.monotonic() - first_failure > patience and attempts >= _LEAST_ATTEMPTS
                # A server that never answered is a wrong address far more often than a passing fault.
                if spent or not failures.is_passing(error) or (not self._reached and attempts > 1):
                    raise failures.explain(error, self.address) from None
            time.sleep(min(0.05 * 2**attempts, 2) * random.uniform(0.5, 1))
