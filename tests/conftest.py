"""One real Neo4j for the whole run, emptied for each test that asks for it.

With NEO4J_URI set the tests use that server, which must be empty when they start.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from graphevent import Workspace
from graphevent.cli import invoke
from graphevent.graph.address import Address
from graphevent.graph.connection import Store
from graphevent.graph.schema import writing
from graphevent.graph.server.folder import owe_wipe
from tests.graphs import wipe

_SETTINGS = ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE", "GRAPHEVENT_WORKSPACE")
_NAMED_SERVER = {
    name: os.environ[name] for name in _SETTINGS[:4] if os.environ.get("NEO4J_URI") and name in os.environ
}


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_data(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """No test reaches a server or a workspace but through the fixtures below."""
    with pytest.MonkeyPatch.context() as patch:
        for name in _SETTINGS:
            patch.delenv(name, raising=False)
        patch.setenv("GRAPHEVENT_WORKSPACE", str(tmp_path_factory.mktemp("unnamed") / "workspace"))
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_wipes_of_the_shared_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """A wipe restarts the server, which takes seconds. Workspaces with a server of their own are wiped."""

    def unless_shared(folder: Path, *duty: Any) -> None:
        if folder != tmp_path_factory.getbasetemp() / "workspace0":
            owe_wipe(folder, *duty)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("graphevent.workspace.session.owe_wipe", unless_shared)
        yield


@dataclass(frozen=True)
class Database:
    folder: Path
    # None for the private server in `folder`.
    named: Address | None

    def workspace(self) -> Workspace:
        return Workspace(self.folder, address=self.named)

    def empty_workspace(self) -> Workspace:
        """For a fixture of wider scope. Any test that uses `workspace` empties the same database."""
        with Store(self.address) as store:
            wipe(store)
        return self.workspace()

    @property
    def address(self) -> Address:
        return self.named or self.workspace()._session.server.start()

    @property
    def environment(self) -> dict[str, str]:
        return {"GRAPHEVENT_WORKSPACE": str(self.folder), **_NAMED_SERVER}


@pytest.fixture(scope="session")
def database(tmp_path_factory: pytest.TempPathFactory, _away_from_the_users_data: None) -> Iterator[Database]:
    with pytest.MonkeyPatch.context() as patch:
        for name, value in _NAMED_SERVER.items():
            patch.setenv(name, value)
        database = Database(tmp_path_factory.mktemp("workspace"), Address.from_environment())
    with database.workspace() as keeper:
        try:
            with Store(database.address) as store:
                if store.run_text("MATCH (n) RETURN count(n) AS nodes")[0]["nodes"]:
                    pytest.exit("The tests erase their database, and the one at NEO4J_URI is not empty.", 2)
                with writing(store, "test"):
                    pass
                keeper.status()
                yield database
                if database.named:
                    wipe(store, keep_metadata=False)
        finally:
            if keeper._session.server:
                keeper._session.server.stop(patience=0)


@pytest.fixture
def workspace(database: Database) -> Iterator[Workspace]:
    """An empty workspace, with its constraints in place."""
    workspace = database.empty_workspace()
    yield workspace
    workspace.close()


@pytest.fixture
def store(workspace: Workspace) -> Store:
    return workspace._session.store


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self) -> Any:
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(database: Database, capsys: pytest.CaptureFixture[str]) -> Callable[..., Outcome]:
    """Run a command in this process, on the database as it stands: add `workspace` to empty it first."""

    def run(*arguments: object) -> Outcome:
        capsys.readouterr()
        with pytest.MonkeyPatch.context() as patch:
            for name, value in database.environment.items():
                patch.setenv(name, value)
            status = invoke([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def spawn(database: Database) -> Iterator[Callable[..., subprocess.Popen[str]]]:
    """Start a command as a process of its own, on the tests' database, for tests that signal it."""
    started = []

    def start(*arguments: object) -> subprocess.Popen[str]:
        command = [sys.executable, "-m", "graphevent", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen(command, env=os.environ | database.environment, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture(scope="session")
def shared_data() -> Path:
    """Collections that are no part of the repository. Tests that need them skip where they are absent."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the optional data folder is absent")
    return folder
