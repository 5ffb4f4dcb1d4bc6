"""Making deleted text unreadable in a workspace's files.

The duty to wipe is recorded before a deletion starts, and cleared when the wipe is whole. So whatever is
killed, and whenever, the next command can finish it.
"""

from graphevent.errors import DatabaseError
from graphevent.graph.connection import Store
from graphevent.graph.lock import WriterLock
from graphevent.graph.server.folder import clear_wipe, owed_wipe
from graphevent.graph.server.local import LocalServer
from graphevent.graph.server.storage import Storage
from graphevent.progress import Progress

# A server that had to be killed recovers at its next start, and then has nothing left to write.
_STOP_ATTEMPTS = 3


def wipe(server: LocalServer, progress: Progress) -> None:
    """Do the wipe that is owed, if any. Raises BusyError, and does nothing, if someone is writing."""
    # Other commands need this lock to start the server, and to connect to one that has restarted.
    with server.lock:
        if not owed_wipe(server.workspace):
            return
        storage = Storage(server.home)
        server.start(progress)
        with progress.step("Wiping the deleted text from the files"):
            for _ in range(_STOP_ATTEMPTS):
                _stop_between_writers(server, storage)
                if storage.remove_traces(server.marks()):
                    break
            else:
                raise DatabaseError(f"Neo4j does not stop cleanly. Its log is {server.log}.")
        with Store(server.start(progress)) as store, progress.step("Rebuilding the indexes"):
            store.read("read/await_indexes")
        storage.log_is_back()
        clear_wipe(server.workspace)


def _stop_between_writers(server: LocalServer, storage: Storage) -> None:
    with Store(server.start()) as store:
        lock = WriterLock(store, "forget")
        try:
            lock.acquire()
            store.write("write/clear_receipts", keep=[])
            storage.log_is_back()
            server.stop()
        finally:
            lock.release()
