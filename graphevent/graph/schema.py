"""Claiming a database: that it is ours, its constraints and indexes, and the right to write."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources

from graphevent.errors import DatabaseError
from graphevent.graph.connection import Row, Store
from graphevent.graph.lock import locked
from graphevent.graph.state import FORMAT, read_state, update_state
from graphevent.progress import Progress

SEARCH_INDEX = "graphevent_search"
_TEXT_INDEXES = {SEARCH_INDEX, "graphevent_comments"}
_EVENT_INDEXES = {
    f"graphevent_event_{name}" for name in ("joined", "kind", "location", "score", "search", "size", "time")
}
# From this many rows on, a first load leaves both kinds of index until there is something to put in them.
BULK_ROWS = 20_000
_LOCK_CONSTRAINT = "graphevent_lock"
_OLDEST_SERVER = (5, 26)


def count_nodes(store: Store) -> Row:
    """The number of nodes with each of our labels. The server keeps these, so it costs nothing."""
    return store.read("read/counts")[0]


def check_database(store: Store) -> None:
    """Refuse a database that we cannot use, and migrate one of an earlier format."""
    if 0 < _usable_format(store) < FORMAT:
        with writing(store, "upgrade"):
            pass


def _usable_format(store: Store) -> int:
    """Refuse an old server, a newer format, or a database that is someone else's."""
    if not store.address.private:
        for row in store.read("read/server_version"):
            if tuple(map(int, re.findall(r"\d+", row["version"])[:2])) < _OLDEST_SERVER:
                raise DatabaseError(
                    f"The server at {store.address.uri} is Neo4j {row['version']}, and graphevent needs 5.26 "
                    "or later. Upgrade it, or unset NEO4J_URI to use a private one."
                )
    if not (version := read_state(store).format):
        used = [label for label, number in count_nodes(store).items() if number]
        # A first writer may have claimed the database between the two reads.
        if used and not read_state(store).format:
            raise _foreign(store, used[0])
    return version


@contextmanager
def writing(store: Store, command: str, *, bulk: bool = False) -> Iterator[None]:
    """Hold the writer lock on a database that is ready for writes. Blocks may nest.

    With `bulk`, a graph that has no events is spared some indexes: building them whole is much cheaper.
    """
    if store.guard:
        yield
        return
    _usable_format(store)
    missing = _missing(store, _schema_names())
    _create(store, missing & {_LOCK_CONSTRAINT})
    with locked(store, command):
        state = read_state(store)
        # Others may have used our labels since. The scan is spared while the counts are as we left them.
        if not store.address.private and state.counts != _counts(store):
            refuse_foreign_nodes(store)
        if bulk and missing and not count_nodes(store)["Event"]:
            missing -= _TEXT_INDEXES | _EVENT_INDEXES
        _create(store, missing - {_LOCK_CONSTRAINT})
        if not state.format:
            update_state(store, format=FORMAT)
        elif state.format < FORMAT:
            # Imported here, since readers that need no migration need no polars.
            from graphevent.graph.migrations import migrate

            migrate(store)
        yield
        if not store.address.private:
            update_state(store, counts=_counts(store))


def refuse_foreign_nodes(store: Store) -> None:
    """Look at every node with a label of ours on a shared server. Each step that deletes by label must."""
    if not store.address.private:
        for row in store.read("read/foreign_node"):
            raise _foreign(store, row["label"])


def create_search_index(store: Store) -> None:
    """Start the full-text indexes of documents and comments. The server builds them in the background."""
    _create(store, _missing(store, _TEXT_INDEXES))


def create_event_indexes(store: Store) -> None:
    _create(store, _missing(store, _EVENT_INDEXES))


def finish_search_index(store: Store, progress: Progress) -> None:
    if building := _missing(store, _TEXT_INDEXES):
        with progress.step("Finishing the search index"):
            create_search_index(store)
            for name in sorted(building):
                store.read("read/await_index", name=name)


def _missing(store: Store, names: set[str]) -> set[str]:
    """One that a killed command left building counts, so that it is awaited."""
    return names - {row["name"] for row in store.read("read/indexes") if row["state"] == "ONLINE"}


def _counts(store: Store) -> list[int]:
    return list(count_nodes(store).values())


def _schema_names() -> set[str]:
    """Each file cypher/schema/NAME.cypher creates the index or constraint graphevent_NAME."""
    files = resources.files("graphevent.cypher").joinpath("schema").iterdir()
    return {
        "graphevent_" + file.name.removesuffix(".cypher") for file in files if file.name.endswith(".cypher")
    }


def _create(store: Store, names: set[str]) -> None:
    if not names:
        return
    queries = [f"schema/{name.removeprefix('graphevent_')}" for name in sorted(names)]
    store.transact(lambda transaction: [transaction.run(query) for query in queries], receipt=False)
    # By name, since other people's indexes may be building; theirs may also stand in for one of ours.
    if awaited := names - _TEXT_INDEXES:
        for row in store.read("read/indexes"):
            if row["name"] in awaited and row["state"] != "ONLINE":
                store.read("read/await_index", name=row["name"])


def _foreign(store: Store, label: str) -> DatabaseError:
    other = (
        "another folder with --workspace"
        if store.address.private
        else "an empty one with NEO4J_DATABASE or NEO4J_URI"
    )
    return DatabaseError(
        f"The database at {store.address.uri} has {label} nodes that graphevent did not make, and it will "
        f"not mix its own with them. Name {other}."
    )
