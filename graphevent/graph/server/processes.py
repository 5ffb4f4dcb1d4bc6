"""Background processes, known by marks on their command line and never by a process id alone."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

# Held so that Python does not warn of children that are meant to outlive it.
_children: list[subprocess.Popen[bytes]] = []


def spawn(command: list[str], folder: Path, log: Path, environment: dict[str, str] | None = None) -> int:
    """Start a process that survives this one and its Ctrl-C."""
    detached = 0
    if sys.platform == "win32":
        detached = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    with log.open("wb") as output:
        child = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            creationflags=detached,
        )
    _children[:] = [*(other for other in _children if other.poll() is None), child]
    return child.pid


def is_alive(process: psutil.Process) -> bool:
    try:
        # The first thread of a killed process is a zombie while the others still hold its files.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.Error:
        return False


def marked(pid: int, marks: list[str]) -> psutil.Process | None:
    """The process with this id, if its command line has all the marks."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if pid and set(marks) <= set(process.cmdline()):
            return process
    return None


def all_marked(marks: list[str]) -> Iterator[psutil.Process]:
    return filter(None, (marked(pid, marks) for pid in psutil.pids()))


def end(process: psutil.Process, patience: float) -> None:
    """Ask the process to stop, and kill it after `patience` seconds; with none, kill it at once."""
    with suppress(psutil.NoSuchProcess):
        if patience:
            process.terminate()
            _wait(process, patience)
        if is_alive(process):
            process.kill()
            _wait(process, 30)


def _wait(process: psutil.Process, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while is_alive(process) and time.monotonic() < deadline:
        time.sleep(0.02)
