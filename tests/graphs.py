"""Whole graphs in tests: emptying one, comparing two, and breaking a command at each of its writes."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from threading import Lock

import pytest

from graphevent.graph.connection import Store
from graphevent.graph.state import FORMAT, update_state
from graphevent.graph.values import plain


def wipe(store: Store, *, keep_metadata: bool = True) -> None:
    for step in ("MATCH ()-[x]->()", "MATCH (x)"):
        while (
            store.run_text(f"{step} WITH x LIMIT 20000 DELETE x RETURN count(*) AS n", write=True)[0]["n"]
            == 20000
        ):
            pass
    if keep_metadata:
        update_state(store, format=FORMAT)


def graph_lines(store: Store) -> list[str]:
    """Every node and relationship with its properties, sorted. Pytest shows how two of these differ."""

    def show(properties: dict) -> str:
        return repr(sorted(plain(properties).items()))

    # The counts of rows for each input tell how the posts were cut into files, and are no part of the result.
    nodes = store.run_text(
        "MATCH (n) WHERE NOT (n:Graphevent AND n.id = 'input_counts') "
        "RETURN labels(n) AS labels, properties(n) AS properties"
    )
    links = store.run_text(
        "MATCH (a)-[r]->(b) RETURN a.id AS a, type(r) AS type, b.id AS b, properties(r) AS properties"
    )
    return sorted(
        [f"{':'.join(sorted(node['labels']))} {show(node['properties'])}" for node in nodes]
        + [f"{link['a']} {link['type']} {link['b']} {show(link['properties'])}" for link in links]
    )


def digest(store: Store) -> str:
    return hashlib.sha256("\n".join(graph_lines(store)).encode()).hexdigest()


def copy_of(store: Store) -> dict:
    nodes = store.run_text("MATCH (n) RETURN elementId(n) AS key, labels(n) AS labels, n {.*} AS values")
    links = store.run_text(
        "MATCH (a)-[r]->(b) RETURN elementId(a) AS a, elementId(b) AS b, type(r) AS type, r {.*} AS values"
    )
    place = {node["key"]: number for number, node in enumerate(nodes)}
    return {"nodes": nodes, "links": [link | {end: place[link[end]] for end in "ab"} for link in links]}


def restore(store: Store, copy: dict) -> None:
    """Much quicker than making the graph again by commands."""
    wipe(store, keep_metadata=False)
    store.run_text(
        "UNWIND $nodes AS node CREATE (n:$(node.labels)) SET n = node.values WITH collect(n) AS made "
        "UNWIND $links AS link WITH link, made[link.a] AS a, made[link.b] AS b "
        "CREATE (a)-[r:$(link.type)]->(b) SET r = link.values",
        copy,
        write=True,
    )


class Killed(BaseException):
    """Stands for SIGKILL: no `except Exception` catches it, and no later write gets through."""


@contextmanager
def killed_at_write(step: int) -> Iterator[None]:
    """Let `step` transactions commit, on any connection of this process, and raise Killed at all others."""
    commit, seen, mutex = Store.commit, count(), Lock()

    def commit_or_die(store: Store, transaction) -> None:
        with mutex:
            if next(seen) >= step:
                raise Killed
            commit(store, transaction)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Store, "commit", commit_or_die)
        yield


def check_every_kill(store: Store, prepare: Callable[[], object], command: Callable[[], object]) -> int:
    """Kill `command` before each of its writes in turn; a rerun must give the graph of an undisturbed run.

    `prepare` fills the emptied graph. Returns the number of writes.
    """
    wipe(store)
    prepare()
    prepared = copy_of(store)
    command()
    expected = graph_lines(store)
    for step in count():
        restore(store, prepared)
        try:
            with killed_at_write(step):
                command()
        except Killed:
            command()
            assert graph_lines(store) == expected, f"killed before write {step + 1}"
        else:
            return step
    raise AssertionError
