"""What every verb stands on: the folder, its server, the connection and the writer lock."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphevent.errors import BusyError, DatabaseError, InputError, ModelError, NotFoundError, NotReadyError
from graphevent.graph.address import Address
from graphevent.graph.needles import Needles
from graphevent.graph.server.folder import is_workspace, owe_wipe, owed_wipe, remember_counts
from graphevent.progress import SILENT, Progress
from graphevent.scratch import scratch_folder, sweep

if TYPE_CHECKING:
    from graphevent.graph.connection import Store
    from graphevent.graph.server.local import LocalServer

DEFAULT_FOLDER = "graphevent-workspace"
_MAY_REMAIN = (
    "This deletes from the graph, but graphevent cannot wipe the files of the server named by NEO4J_URI. The "
    "text may stay readable in its transaction logs, indexes, store files, query log and backups. To be rid "
    "of it, have its administrator copy the graph into a new database and delete the old one and its backups."
)


class Session:
    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        address: Address | None = None,
        progress: Progress = SILENT,
    ) -> None:
        self.folder = (
            Path(folder or os.environ.get("GRAPHEVENT_WORKSPACE") or DEFAULT_FOLDER).expanduser().absolute()
        )
        self.progress = progress
        self.remote = address or Address.from_environment()
        self._store: Store | None = None
        self._server_token = ""
        self._command = ""
        self._entered = False
        self._held = ExitStack()
        sweep()

    def hold(self) -> None:
        """Until `close`, the private server never stops for being idle."""
        self._entered = True
        self.disconnect()

    def close(self) -> None:
        self._entered = False
        self.disconnect()

    @cached_property
    def server(self) -> LocalServer | None:
        """The private server, running or not; None when another server is used."""
        from graphevent.graph.server.local import LocalServer

        return None if self.remote else LocalServer(self.folder)

    @property
    def store(self) -> Store:
        """The connection, for reading. It starts the private server if need be, but makes no workspace."""
        self.require_workspace()
        if self.owed_wipe() and not self._is_connected():
            try:
                self._wipe()
            except BusyError:
                pass  # The writer does it when it ends.
            except DatabaseError as error:
                self.progress.note(str(error))
        return self._connect()

    @contextmanager
    def writing(self, command: str, *, create: bool = False, rows: int = 0) -> Iterator[Store]:
        """The connection, under the writer lock. Blocks may nest. `create` makes a missing workspace.

        `rows` is how many are about to be loaded.
        If a wipe is owed when the outermost block ends, it is done then, and restarts the private server.
        """
        from graphevent.graph.failures import DiskError
        from graphevent.graph.schema import BULK_ROWS, writing
        from graphevent.graph.server.java import LONG_WORK_ROWS

        if not create:
            self.require_workspace()
        if rows >= LONG_WORK_ROWS:
            self.expect_long_work()
        store = self._connect()
        if store.guard:
            yield store
            return
        self._command = command
        try:
            with writing(store, command, bulk=rows >= BULK_ROWS):
                yield from self._with_counts_kept(store)
        except DiskError:
            # Neo4j refuses all work after a failed write, until it is restarted.
            if self.server:
                self.server.stop()
            raise
        if self.owed_wipe():
            self._wipe()

    def expect_long_work(self) -> None:
        """This may restart the private server, with settings that pay only after a minute or so."""
        if self.server and not (self._store and self._store.guard):
            self.disconnect()
            self.server.expect_long_work(lambda: bool(self.writer()))

    def starting(self) -> AbstractContextManager[None]:
        """Around the reading of input, which the private server then spends on starting."""
        return self.server.starting(self.progress) if self.server else nullcontext()

    @contextmanager
    def reading(self) -> Iterator[Store]:
        """The connection, for reading the events. Raises NotReadyError unless they are whole throughout."""
        from graphevent.graph.readiness import whole_events

        with whole_events(store := self.store):
            yield store

    def reading_levels(self) -> AbstractContextManager[Store]:
        """As `reading`, for stories and developments too, which a migrated graph is first given."""
        from graphevent.graph.lock import current_writer
        from graphevent.graph.readiness import require_events
        from graphevent.graph.state import read_state

        state = read_state(self.store)
        # A watch that is alive brings the levels up to date before it lets a reader in.
        if state.outdated or (state.levels_due and not current_writer(self.store)):
            from graphevent.stages.repair import catch_up_levels, repair

            require_events(self.store)
            with self.writing("merge") as store:
                repair(store, "merge", self.progress)
                catch_up_levels(store, self.progress)
        return self.reading()

    def writer(self) -> str | None:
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

    def owe_wipe(self, needles: Needles, request: object = None) -> None:
        """Call this while writing, before deleting what a person wants gone. `request` identifies a rerun."""
        from graphevent.graph.rejects import remove_rejects

        if self.server:
            owe_wipe(self.folder, self._command, request)
        else:
            self.progress.note(_MAY_REMAIN)
        if is_workspace(self.folder):
            remove_rejects(self.folder, needles)

    def owed_wipe(self) -> dict[str, Any] | None:
        return None if self.remote else owed_wipe(self.folder)

    def _wipe(self) -> None:
        from graphevent.graph.wiping import wipe

        assert self.server
        try:
            wipe(self.server, self.progress)
        except (DatabaseError, OSError) as error:
            kind = BusyError if isinstance(error, BusyError) else DatabaseError
            raise kind(
                "Deleted text may still be readable in the workspace's files, until a later command has "
                f"wiped them. {error}"
            ) from None

    def _with_counts_kept(self, store: Store) -> Iterator[Store]:
        """So that `status` has counts to show while the server is stopped, never those of half a write."""
        from graphevent.graph.status import graph_counts

        if not self.server:
            yield store
            return
        remember_counts(self.folder, None)
        try:
            yield store
        except (InputError, ModelError, NotFoundError, NotReadyError):
            remember_counts(self.folder, graph_counts(store))
            raise
        remember_counts(self.folder, graph_counts(store))

    def require_workspace(self) -> None:
        if not self.remote and not is_workspace(self.folder):
            raise NotReadyError(
                f"There is no workspace at {self.folder}. Make one with `graphevent run FILE` or "
                "`graphevent load FILE`, or name another with --workspace."
            )

    def _is_connected(self) -> bool:
        server = self.server
        if not (self._store and server) or self._store.guard:
            return bool(self._store)
        return server.state.token == self._server_token and bool(server.process())

    def _connect(self) -> Store:
        server = self.server
        if self._store and self._is_connected():
            if server and not self._store.guard:
                server.mark_used()
            return self._store
        self.disconnect()
        address = server.start(self.progress) if server else self.remote
        assert address

        from graphevent.graph.connection import Store
        from graphevent.graph.schema import check_database

        store = self._held.enter_context(Store(address))
        if server:
            self._server_token = server.state.token
            if self._entered:
                self._held.enter_context(server.in_use())
        check_database(store)
        self._store = store
        return store

    def disconnect(self) -> None:
        self._store = None
        self._held.close()


@contextmanager
def scratch_session(progress: Progress) -> Iterator[Session]:
    """An empty workspace on a private server of its own, deleted afterwards, whatever NEO4J_URI says."""
    with scratch_folder() as folder, closing(Session(folder, progress=progress)) as session:
        session.remote = None
        session.hold()
        yield session
