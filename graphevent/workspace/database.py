"""The verbs `status`, `db start` and `db stop`."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from graphevent.errors import BusyError, DatabaseError, InputError
from graphevent.graph.server.folder import last_counts
from graphevent.workspace.base import WorkspaceBase


@dataclass(frozen=True)
class Status:
    """The counts are None while the server is stopped, unless it recorded them after its last write."""

    workspace: str | None
    running: bool
    address: str | None = None
    browser: str | None = None
    username: str | None = None
    password_file: str | None = None
    # After `db start` the server never stops for being idle.
    pinned: bool = False
    documents: int | None = None
    authors: int | None = None
    comments: int | None = None
    clusters: int | None = None
    events: int | None = None
    # Documents in no cluster, and clusters in no event.
    unclustered: int | None = None
    unmerged: int | None = None
    # Comments whose document has not been loaded, and those that came after it was clustered.
    waiting_comments: int | None = None
    late_comments: int | None = None
    # Clusters whose documents have changed since they were summarised.
    stale_clusters: int | None = None
    # Stages that are running, or that were interrupted and not run again.
    unfinished: list[str] = field(default_factory=list)
    writer: str | None = None
    # The inputs of interrupted loads.
    partial_loads: list[str] = field(default_factory=list)


class DatabaseVerbs(WorkspaceBase):
    def status(self) -> Status:
        """Say where the database is, what it holds and what is left to do. Starts and creates nothing."""
        server = self.server
        if server and not server.process():
            self._require_workspace()
            status = Status(str(self.folder), running=False, **last_counts(self.folder))
            if owed := self._owed_wipe():
                status = replace(status, unfinished=sorted({*status.unfinished, owed["command"]}))
            return status

        from graphevent.graph.lock import current_writer
        from graphevent.graph.status import graph_counts

        store = self.store
        status = Status(None, True, store.address.uri, username=store.address.username, **graph_counts(store))
        status = replace(status, writer=current_writer(store))
        if server:
            status = replace(status, workspace=str(self.folder), browser=server.browser_url)
            status = replace(status, password_file=str(server.password_file), pinned=server.state.pinned)
        return status

    def db_start(self) -> Status:
        """Start the private server, making the workspace if need be, and keep it up until `db_stop`."""
        if self.server:
            self.server.start(self.progress, pin=True)
        return self.status()

    def db_stop(self) -> bool:
        """Stop the private server, and say whether it was running. The folder can then be moved or copied."""
        if not self.server:
            raise InputError(
                "NEO4J_URI is set, and graphevent stops no server but a workspace's own. Unset it."
            )
        self._require_workspace()
        if self.server.process() and (writer := self._writer()):
            raise BusyError(
                f"The database is being written by {writer}. Wait for it, or stop it with Ctrl-C."
            )
        self._disconnect()
        with self.progress.step("Stopping Neo4j"):
            stopped = self.server.stop()
        self.server.unpin()
        return stopped

    def _writer(self) -> str | None:
        from concurrent.futures import Future
        from threading import Thread

        from graphevent.graph.connection import Store
        from graphevent.graph.lock import current_writer

        answer: Future[str | None] = Future()

        def ask() -> None:
            assert self.server
            try:
                with Store(self.server.address) as store:
                    answer.set_result(current_writer(store))
            except (DatabaseError, OSError):
                answer.set_result(None)

        # A server that hangs or refuses us must still be stoppable.
        Thread(target=ask, daemon=True).start()
        try:
            return answer.result(timeout=10)
        except TimeoutError:
            return None
