"""Claiming a database: that it is ours, its constraints and indexes, and the right to write."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources

from graphevent.errors import DatabaseError
from graphevent.store.connection import Row, Store
from graphevent.store.lock import WriterLock
from graphevent.store.metadata import FORMAT, read_metadata, update_metadata

SEARCH_INDEX = "graphevent_search"
# Built after the first load rather than before it, which is cheaper.
_DEFERRED = {SEARCH_INDEX}


def count_nodes(store: Store) -> Row:
    """The number of nodes with each of our labels. The server keeps these, so it costs nothing."""
    return store.read("read/counts")[0]


def check_ownership(store: Store, *, thorough: bool = False) -> Row:
    """Refuse a newer format, or our labels on other people's nodes. Returns the metadata."""
    metadata = read_metadata(store)
    if not metadata:
        used = [label for label, number in count_nodes(store).items() if number]
        # A first writer may have claimed the database between the two reads.
        if used and not (metadata := read_metadata(store)):
            raise _foreign(store, used[0])
    # The scan is spared while the counts are as our last writer left them.
    elif thorough and not store.address.private and metadata.get("counts") != _counts(store):
        for row in store.read("read/foreign_node"):
            raise _foreign(store, row["label"])
    return metadata


@contextmanager
def writing(store: Store, command: str) -> Iterator[None]:
    """Hold the writer lock on a database that is ready for writes. Blocks may nest."""
    if store.guard:
        yield
        return
    metadata = check_ownership(store, thorough=True)
    indexes = {row["name"] for row in store.read("read/indexes")}
    _create(store, {"graphevent_lock"} - indexes)
    lock = WriterLock(store, command)
    finished = False
    try:
        lock.acquire()
        store.guard = lock
        _create(store, _schema_names() - _DEFERRED - indexes - {"graphevent_lock"})
        if not metadata:
            update_metadata(store, format=FORMAT)
        yield
        if not store.address.private:
            update_metadata(store, counts=_counts(store))
        finished = True
    finally:
        try:
            lock.release(tidy=finished)
        finally:
            store.guard = None


def create_search_index(store: Store, *, wait: bool = False) -> None:
    """Start the full-text index on title, description and tags. The server builds it in the background."""
    _create(store, {SEARCH_INDEX} - {row["name"] for row in store.read("read/indexes")}, wait=False)
    if wait:
        store.read("read/await_index", name=SEARCH_INDEX)


def _counts(store: Store) -> list[int]:
    return list(count_nodes(store).values())


def _schema_names() -> set[str]:
    """Each file cypher/schema/NAME.cypher creates the index or constraint graphevent_NAME."""
    files = resources.files("graphevent.cypher").joinpath("schema").iterdir()
    return {
        "graphevent_" + file.name.removesuffix(".cypher") for file in files if file.name.endswith(".cypher")
    }


def _create(store: Store, names: set[str], *, wait: bool = True) -> None:
    if not names:
        return
    queries = [f"schema/{name.removeprefix('graphevent_')}" for name in sorted(names)]
    store.transact(lambda transaction: [transaction.run(query) for query in queries], receipt=False)
    if wait:
        # By name, since other people's indexes may be building; theirs may also stand in for one of ours.
        for row in store.read("read/indexes"):
            if row["name"] in names and row["state"] != "ONLINE":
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
