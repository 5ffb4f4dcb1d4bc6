"""The same tasks on real `dask scheduler` and `dask worker` processes, on loopback."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphevent import DatabaseError
from graphevent.graph.address import Address
from graphevent.graph.permits import Permit
from tests.graphs import graph_lines, wipe
from tests.stages.scenes import four_albums
from tests.waiting import wait_for

distributed = pytest.importorskip("distributed")


class DaskCluster:
    def __init__(self, folder) -> None:
        self.folder, self.processes = folder, []
        self.start("scheduler", "--port", "0")

    def wait_for_scheduler(self) -> None:
        wait_for(lambda: self._scheduler() or self.processes[0].poll() is not None)
        self.address = self._scheduler()
        assert self.address, self.logs()

    def _scheduler(self) -> str | None:
        try:
            return json.loads((self.folder / "scheduler.json").read_text())["address"]
        except (OSError, ValueError):
            return None

    def start(self, role: str, *options: str) -> subprocess.Popen:
        shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [
            sys.executable,
            "-m",
            "dask",
            role,
            *shared,
            "--scheduler-file",
            "scheduler.json",
            *options,
        ]
        with (self.folder / f"{len(self.processes)}.log").open("w") as log:
            self.processes.append(subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log))
        return self.processes[-1]

    def add_worker(self) -> subprocess.Popen:
        return self.start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", ".")

    def logs(self) -> str:
        return "".join(log.read_text() for log in self.folder.glob("*.log"))


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    cluster = DaskCluster(tmp_path_factory.mktemp("dask"))
    try:
        cluster.wait_for_scheduler()
        cluster.add_worker()
        yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


@pytest.mark.slow
def test_dask_gives_the_same_graph_even_when_a_worker_is_killed(
    workspace, store, photos, dask, cli, windows_of
):
    windows_of(300)
    doomed = dask.add_worker()
    workspace.run(photos[0], comments=photos[1])
    expected = graph_lines(store)
    wipe(store)
    workspace.load(photos[0], comments=photos[1])

    with distributed.Client(dask.address, set_as_default=False) as client, ThreadPoolExecutor(1) as pool:
        client.wait_for_workers(2, timeout=120)
        clustering = pool.submit(workspace.cluster, scheduler=client)
        wait_for(lambda: clustering.done() or sum(map(bool, client.processing().values())) == 2)
        doomed.kill()
        assert clustering.result().windows == 5
        assert cli("merge", "--scheduler", dask.address).status == 0
        story = client.run_on_scheduler(lambda dask_scheduler: repr(list(dask_scheduler.transition_log)))
    assert graph_lines(store) == expected
    assert "cluster_window" in story
    assert "probabilities" in story
    assert store.address.password not in story + dask.logs()


def test_a_failing_task_is_explained_and_logs_no_password(workspace, store, dask, monkeypatch):
    wrong = Address(store.address.uri, "someone", "a-wrong-secret", store.address.database)
    monkeypatch.setattr(Permit, "issue", lambda _, count: [Permit(wrong, "token")] * count)
    workspace.load(four_albums())
    with pytest.raises(DatabaseError, match="password"):
        workspace.cluster(scheduler=dask.address)
    assert "Compute Failed" in dask.logs()
    assert "a-wrong-secret" not in dask.logs()


def test_a_scheduler_address_that_is_none_is_refused(workspace, cli):
    outcome = cli("cluster", "--scheduler", "nonsense://")
    assert (outcome.status, "No Dask scheduler answers" in outcome.err) == (1, True)


@pytest.mark.slow
@pytest.mark.filterwarnings("error:Sending large graph")
def test_large_arguments_travel_without_a_warning(dask):
    from graphevent.stages.on_dask import dask_executor

    with dask_executor(dask.address) as executor:
        assert list(executor.map(len, [bytes(15_000_000)])) == [15_000_000]
