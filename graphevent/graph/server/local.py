"""Starting, finding and stopping the private Neo4j of one workspace."""

import json
import os
import secrets
import shutil
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from itertools import chain, takewhile
from pathlib import Path

import psutil
from filelock import FileLock

from graphevent.errors import DatabaseError
from graphevent.files import replacing
from graphevent.graph.address import Address
from graphevent.graph.server import java, processes
from graphevent.graph.server.folder import (
    create_workspace,
    owed_wipe,
    private_folder,
    remove_workspace,
    write_json,
)
from graphevent.graph.server.storage import Storage
from graphevent.progress import SILENT, Progress

_KEEPER = "graphevent.graph.server.keeper"
# A server that outlives an upgrade from 0.1.0 still has this one, which ours replaces.
_EARLIER_KEEPER = "graphevent.server.keeper"
_HOME_MARK, _TOKEN_MARK = "-Dgraphevent.home=", "-Dgraphevent.token="
_READ_PAUSES = (0.02, 0.1, 0.5, 0)
_STOP_SECONDS = 60
_START_SECONDS = 1800  # Recovery after a kill replays the log, which takes minutes on a large graph.
_START_ATTEMPTS = 3
_LEAST_FREE_BYTES = 16 * 2**20


@dataclass(frozen=True)
class State:
    """What the last start left behind. It may be stale, or copied from another folder."""

    token: str = ""
    pid: int = 0
    keeper: int = 0
    bolt: int = 0
    http: int = 0
    pinned: bool = False
    for_short_work: bool = False


def _classes(progress: Progress) -> tuple[list[Path], Path | None]:
    from graphevent.graph.server.browser_setup import with_setup_page
    from graphevent.graph.server.classes import with_archive
    from graphevent.graph.server.jars import fetch_jars, pinned_jars

    return with_archive(with_setup_page(fetch_jars(pinned_jars(), progress)), progress)


class LocalServer:
    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace.resolve()
        self.home = self.workspace / "neo4j"
        self.password_file = self.home / "password"
        self.log = self.home / "logs" / "console.log"
        self.lock = FileLock(self.home / "server.lock")
        self._users = self.home / "users"
        self._expects_long_work = False

    @property
    def state(self) -> State:
        for pause in _READ_PAUSES:
            try:
                return State(**json.loads((self.home / "server.json").read_bytes()))
            except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
                break
            except OSError:
                time.sleep(pause)
        return self._state_of_running_server()

    @property
    def address(self) -> Address:
        password = self.password_file.read_text(encoding="utf-8").strip()
        return Address(f"bolt://{java.LOOPBACK}:{self.state.bolt}", "neo4j", password, "neo4j", private=True)

    @property
    def browser_url(self) -> str:
        return f"http://{java.LOOPBACK}:{self.state.http}/browser/"

    def process(self) -> psutil.Process | None:
        state = self.state
        return processes.marked(state.pid, [_HOME_MARK, _TOKEN_MARK + state.token], self.home)

    def start(self, progress: Progress = SILENT, *, pin: bool = False) -> Address:
        """Have the server running, and count this as use. With `pin` it never stops by itself."""
        self._prepare_folder()
        self._expects_long_work |= pin
        with self.lock:
            if not (self.process() and self._listens()):
                self._start(progress)
            self._watch()
            if pin:
                self._save(replace(self.state, pinned=True))
            self.mark_used()
            return self.address

    @contextmanager
    def starting(self, progress: Progress) -> Iterator[None]:
        """Have the server start while the block runs. If the block fails, a new workspace is taken back."""
        from graphevent.graph.server.classes import is_prepared

        # Bad input should not wait for a download.
        if self.process() or not is_prepared():
            yield
            return
        made = list(takewhile(lambda folder: not folder.exists(), (self.workspace, *self.workspace.parents)))
        self._prepare_folder()
        with ExitStack() as locked:
            locked.enter_context(self.lock)
            is_new = {path.name for path in self.home.iterdir()} <= {".gitignore", "server.lock"}
            if not self.process():
                self._launch(*_classes(progress))
            # A new one stays locked, so that nobody else puts anything into what may be taken back.
            if not is_new:
                locked.close()
            try:
                yield
            except BaseException:
                if is_new:
                    self._end(0)
                    locked.close()
                    remove_workspace(self.workspace, made)
                raise

    def expect_long_work(self, is_written_to: Callable[[], bool]) -> None:
        """Have the next start suit it. A server started for short work is stopped, unless others use it."""
        self._expects_long_work = True
        if not self.home.is_dir():
            return
        with self.lock:
            state = self.state
            if state.for_short_work and not state.pinned and (process := self.process()):
                # A stop in the middle of its first start could leave half a database.
                self._came_up(process)
                if self.idle_seconds() and not is_written_to():
                    self._end(_STOP_SECONDS)

    def stop(self, patience: float = _STOP_SECONDS) -> bool:
        """Stop the server, and say whether it was running. After `patience` seconds it is killed."""
        if not self.home.is_dir():
            return False
        with self.lock:
            return self._end(patience)

    def kill(self) -> None:
        """For a folder that is about to be deleted. It waits for no lock, so a signal handler may call it."""
        self._end(0)

    def mark_used(self) -> None:
        with suppress(OSError):  # A full disk must not stop a read.
            self._users.mkdir(exist_ok=True)
            os.utime(self._users)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Keep the server from its idle stop for as long as the block runs and this process lives."""
        lease = self._users / f"{os.getpid()}-{secrets.token_hex(4)}"
        with suppress(OSError):
            lease.touch()
        try:
            yield
        finally:
            lease.unlink(missing_ok=True)

    def idle_seconds(self) -> float:
        for lease in self._users.iterdir():
            with suppress(psutil.Error, OSError, ValueError):
                user = psutil.Process(int(lease.name.partition("-")[0]))
                # A process younger than the lease has only inherited its id.
                if processes.is_alive(user) and user.create_time() <= lease.stat().st_mtime + 2:
                    return 0
            lease.unlink(missing_ok=True)
        return time.time() - self._users.stat().st_mtime

    def unpin(self) -> None:
        with self.lock, suppress(OSError):
            if (state := self.state).pinned:
                self._save(replace(state, pinned=False))

    def is_gone(self) -> bool:
        """Whether the folder was deleted or moved. A failure to look is no proof of that."""
        for name in ("server.json", "conf/neo4j.conf"):
            try:
                (self.home / name).stat()
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                pass
            return False
        return True

    def marks(self) -> list[str]:
        """For the command line of any Java that works in this folder, by which we find and end it."""
        return [f"{_HOME_MARK}{self.home}"]

    def _javas(self) -> list[psutil.Process]:
        return processes.all_marked([_HOME_MARK], self.home)

    def _end(self, patience: float) -> bool:
        running = self._javas()
        for process in running:
            processes.end(process, patience)
        self._end_keepers()
        return bool(running)

    def _end_keepers(self) -> None:
        keepers = (processes.all_marked([name], self.workspace) for name in (_KEEPER, _EARLIER_KEEPER))
        for keeper in chain(*keepers):
            # On Windows a virtual environment's Python is a launcher, with the real one as its child.
            if keeper.pid not in (os.getpid(), os.getppid()):
                processes.end(keeper, 0)

    def _state_of_running_server(self) -> State:
        """What server.json would say. The server may have been pinned, so it counts as pinned."""
        with suppress(OSError):
            ports = java.ports_in_settings(self.home)
            for process in self._javas():
                for word in processes.command_line(process.pid):
                    if ports and word.startswith(_TOKEN_MARK):
                        token, (bolt, http) = word.removeprefix(_TOKEN_MARK), ports
                        return State(token, process.pid, bolt=bolt, http=http, pinned=True)
        return State()

    def _save(self, state: State) -> None:
        write_json(self.home / "server.json", asdict(state))

    def _watch(self) -> None:
        state = self.state
        if not processes.marked(state.keeper, [_KEEPER, state.token], self.workspace):
            self._end_keepers()
            # The folder that holds this package, in case it is on no path of a fresh interpreter.
            root = Path(__file__).parents[3]
            command = [sys.executable, "-m", _KEEPER, str(self.workspace), state.token]
            self._save(
                replace(state, keeper=processes.spawn(command, root, self.log.with_name("keeper.log")))
            )

    def _prepare_folder(self) -> None:
        try:
            create_workspace(self.workspace)
            private_folder(self.home)
        except OSError as error:
            raise DatabaseError(
                f"Cannot write to the workspace {self.workspace}: {error.strerror}. "
                "Mend that, or name another folder with --workspace."
            ) from None

    def _start(self, progress: Progress) -> None:
        classes = None if self.process() else _classes(progress)
        with progress.step("Starting Neo4j"):
            for _ in range(_START_ATTEMPTS):
                # One that an interrupted command launched may be on its way up.
                if self._came_up(self.process() or self._launch(*classes or _classes(progress))):
                    return
                said = self.log.read_text(encoding="utf-8", errors="replace")
                if "Address already in use" not in said:
                    break
        raise DatabaseError(
            f"Neo4j did not start. {java.explain_failure(said, self.home)} Its log is {self.log}."
        )

    def _launch(self, jars: list[Path], archive: Path | None) -> psutil.Process:
        if shutil.disk_usage(self.home).free < _LEAST_FREE_BYTES:
            raise DatabaseError(
                f"The disk that holds {self.workspace} is full. Free some space, and try again."
            )
        # Left by a deleted workspace or a killed command. A clean stop would write into the new files.
        for stray in self._javas():
            processes.end(stray, 0)
        last = self.state
        bolt, http = java.free_ports((last.bolt, last.http))
        java.write_settings(self.home, jars, bolt, http, Storage(self.home).settings(), archive)
        self._ensure_password()
        token = secrets.token_hex(8)
        # A wipe restarts the server, which is no reason to lose the pin.
        pinned = last.pinned and bool(owed_wipe(self.workspace))
        is_short = not (self._expects_long_work or pinned)
        command = java.server_command(
            self.home, [*self.marks(), _TOKEN_MARK + token], for_short_work=is_short
        )
        pid = processes.spawn(command, self.home, self.log, java.environment(self.home))
        # At once: a Java that fails at its start is gone by the next spawn.
        process = psutil.Process(pid)
        self._save(State(token, pid, bolt=bolt, http=http, pinned=pinned, for_short_work=is_short))
        self.mark_used()
        self._watch()
        return process

    def _ensure_password(self) -> None:
        if not self.password_file.exists():
            # Users live in the system database, which is rebuilt: a lost password loses no graph.
            for stale in ("databases/system", "transactions/system", "dbms"):
                shutil.rmtree(self.home / "data" / stale, ignore_errors=True)
            password = secrets.token_hex(16)
            java.write_first_password(self.home, password)
            with replacing(self.password_file) as partial:
                partial.touch(mode=0o600)
                partial.write_text(password + "\n", encoding="utf-8")
        self.password_file.chmod(0o600)

    def _came_up(self, process: psutil.Process) -> bool:
        deadline = time.monotonic() + _START_SECONDS
        while processes.is_alive(process) and time.monotonic() < deadline:
            if self._listens():
                return True
            time.sleep(0.02)
        return False

    def _listens(self) -> bool:
        """The log is asked first, so that we never take a stranger on the port for our server."""
        with suppress(OSError):
            if b"Started." in self.log.read_bytes():
                socket.create_connection((java.LOOPBACK, self.state.bolt), timeout=5).close()
                return True
        return False
