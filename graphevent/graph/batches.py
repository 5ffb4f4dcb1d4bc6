"""Writes and deletes that are too large for one transaction."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from graphevent.errors import DatabaseError
from graphevent.graph.connection import Store
from graphevent.graph.failures import TooLargeError
from graphevent.progress import Advance

Item = TypeVar("Item")

BATCH_SIZE = 10_000


def batched(items: Sequence[Item], size: int = BATCH_SIZE) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


class Halving:
    """Sends items in slices, halving the slice for good whenever the server finds one too large."""

    def __init__(self, send: Callable[[Any], object], size: int = BATCH_SIZE) -> None:
        self._send = send
        self.size = size

    def __call__(self, items: Any, advance: Advance | None = None) -> None:
        """`items` is anything with a length and slices: a list or a frame."""
        done = 0
        while done < len(items):
            batch = items[done : done + self.size]
            try:
                self._send(batch)
            except TooLargeError:
                if len(batch) == 1:
                    raise
                self.size = min(self.size, len(batch) // 2)
                continue
            done += len(batch)
            if advance:
                advance(len(batch))


def write_rows(
    store: Store, name: str, rows: Sequence[Any], advance: Advance | None = None, **parameters: Any
) -> None:
    """Run a query that unwinds `$rows`, one transaction a batch."""
    Halving(lambda batch: store.write(name, rows=batch, **parameters))(rows, advance)


def write_until_done(store: Store, name: str, **parameters: Any) -> int:
    """Repeat a query that changes at most `$limit` things and returns their number as `done`."""
    limit, total = BATCH_SIZE, 0
    while True:
        try:
            done = store.write(name, limit=limit, **parameters)[0]["done"]
        except TooLargeError:
            if limit == 1:
                raise
            limit //= 2
            continue
        total += done
        if done < limit:
            return total


def in_parallel(work: Callable[[Item], object], items: Iterable[Item], threads: int) -> None:
    """Take items only as threads come free, and on Ctrl-C return without waiting for the server."""
    pool = ThreadPoolExecutor(threads)
    running: set[Future[object]] = set()
    try:
        for item in items:
            if len(running) >= threads:
                finished, running = wait(running, return_when=FIRST_COMPLETED)
                for future in finished:
                    future.result()
            running.add(pool.submit(work, item))
        for future in running:
            future.result()
    except Exception:
        wait(running)
        raise
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def side_by_side(*reads: Callable[[], Any]) -> list[Any]:
    """The results of independent reads, each made in a thread of its own."""
    results: list[Any] = [None] * len(reads)

    def run(place: int) -> None:
        results[place] = reads[place]()

    in_parallel(run, range(len(reads)), len(reads))
    return results


def refuse_foreign_links(store: Store, nodes: Sequence[str]) -> None:
    """Raise if anyone else's relationship touches these nodes, given by element id."""
    for batch in batched(nodes):
        for link in store.read("read/foreign_link", nodes=batch):
            raise DatabaseError(
                f"{link['label']} {link['id']!r} has a {link['type']} relationship that graphevent did not "
                "make, and it would be deleted with the node. Remove such relationships, and try again."
            )


def delete_nodes(store: Store, nodes: Sequence[str], advance: Advance | None = None) -> None:
    """Delete our nodes, given by `elementId(n)`: first their relationships in batches, then the nodes.

    Nothing is deleted if one of them has a relationship that is not ours.
    """
    refuse_foreign_links(store, nodes)
    for batch in batched(nodes):
        write_until_done(store, "write/delete_relationships", nodes=batch)
        write_rows(store, "write/delete_nodes", batch, advance)
