"""Scratch folders and servers go however their process ends."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from graphevent import Workspace
from graphevent.cli import invoke
from graphevent.graph.server import processes
from graphevent.scratch import scratch_folder, sweep

# A sleeping process with a server's mark stands in for Neo4j.
HOLDER = """
import sys, time
from pathlib import Path
from graphevent.files import replacing
from graphevent.graph.server import processes
from graphevent.graph.server.local import LocalServer
from graphevent.scratch import scratch_folder

with scratch_folder() as folder, replacing(Path(sys.argv[1])) as partial:
    partial.write_text("ana")
    server = LocalServer(folder)
    server.home.mkdir()
    command = [sys.executable, "-S", "-c", "import time; time.sleep(60)", *server.marks()]
    with server.lock:
        print(processes.spawn(command, folder, server.home / "log"), folder, flush=True)
        # A read would not be woken by a signal that came just before it.
        for _ in range(1200):
            time.sleep(0.05)
"""


@pytest.fixture
def holder(tmp_path, monkeypatch):
    """A process with a scratch server and half an export. Its TMPDIR is not ours."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for name in ("tmp", "out"):
        (tmp_path / name).mkdir()
    command = [sys.executable, "-c", HOLDER, str(tmp_path / "out" / "events.csv")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    with subprocess.Popen(command, env=environment, text=True, **pipes) as process:
        pid, folder = process.stdout.readline().strip().split(" ", 1)
        yield process, processes.marked(int(pid), []), Path(folder)
        process.kill()


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_removes_everything_at_once(holder, tmp_path, name):
    process, server, _ = holder
    process.send_signal(getattr(signal, name))
    assert process.wait() == -getattr(signal, name)
    assert not processes.is_alive(server)
    assert not list(tmp_path.rglob("*scratch*"))


@pytest.mark.parametrize("next_command", [lambda: invoke(["--version"]), Workspace])
def test_the_next_command_removes_what_a_kill_left_and_nothing_in_use(holder, tmp_path, next_command):
    process, server, folder = holder
    next_command()
    assert processes.is_alive(server)
    assert [path.read_text() for path in tmp_path.glob("out/*/*")] == ["ana"]
    process.kill()
    process.wait()
    next_command()
    assert not processes.is_alive(server)
    assert not folder.exists()
    assert not list((tmp_path / "out").iterdir())


def test_a_folder_is_private_survives_a_sweep_and_leaves_handlers_as_they_were():
    before = signal.getsignal(signal.SIGTERM)
    with scratch_folder() as folder:
        sweep()
        assert os.name != "posix" or not folder.stat().st_mode & 0o077
    assert not folder.exists()
    assert signal.getsignal(signal.SIGTERM) == before
