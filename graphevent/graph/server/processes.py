"""Background processes, known by marks on their command line and never by a process id alone."""

import ctypes
import subprocess
import sys
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import psutil

_WINDOWS = sys.platform == "win32"
# On Windows `terminate` kills. Java stops cleanly at Ctrl-C, which only a process on its console can send.
_PRESS_CTRL_C = """
import ctypes, sys
system = ctypes.windll.kernel32
system.FreeConsole()
attached = system.AttachConsole(int(sys.argv[1])) and system.SetConsoleCtrlHandler(None, True)
sys.exit(not (attached and system.GenerateConsoleCtrlEvent(0, 0)))
"""

# Held so that Python does not warn of children that are meant to outlive it.
_children: list[subprocess.Popen[bytes]] = []


def spawn(command: list[str], folder: Path, log: Path, environment: dict[str, str] | None = None) -> int:
    """Start a process that survives this one and its Ctrl-C."""
    detached = 0
    if sys.platform == "win32":
        # A hidden console of its own. A new process group would also deafen it to the Ctrl-C that stops it.
        detached = subprocess.CREATE_NO_WINDOW
        # Children inherit that deafness, and a notebook's kernel is started with it.
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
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
    # For a moment a new process shows no command line, and so would be taken for one that has ended.
    deadline = time.monotonic() + 5
    while not command_line(child.pid) and child.poll() is None and time.monotonic() < deadline:
        time.sleep(0.002)
    return child.pid


def is_alive(process: psutil.Process) -> bool:
    try:
        # The first thread of a killed process is a zombie while the others still hold its files.
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    except psutil.Error:
        return False


def command_line(pid: int) -> list[str]:
    """Empty for a process that is gone or closed to us."""
    # On macOS psutil raises the last two for some of the system's processes.
    with suppress(psutil.Error, OSError, SystemError):
        return psutil.Process(pid).cmdline() if pid else []
    return []


def marked(pid: int, marks: list[str], folder: Path | None = None) -> psutil.Process | None:
    """The process with this id, if its command line has all the marks.

    With `folder`, the first mark is followed by any path to that folder, in the same argument or the next.
    """
    words = command_line(pid)
    if folder:
        start, *marks = marks
        after = (
            word.removeprefix(start) or following
            for word, following in pairwise([*words, ""])
            if word.startswith(start)
        )
        if not any(_is_same(path, folder) for path in after):
            return None
    with suppress(psutil.Error):
        if words and set(marks) <= set(words):
            return psutil.Process(pid)
    return None


def all_marked(marks: list[str], folder: Path) -> list[psutil.Process]:
    return list(filter(None, (marked(pid, marks, folder) for pid in psutil.pids())))


def _is_same(path: str, folder: Path) -> bool:
    """Also through a symbolic link, or in another letter case where the disk ignores case."""
    with suppress(OSError):
        return path == str(folder) or (Path(path).is_absolute() and folder.samefile(path))
    return False


def end(process: psutil.Process, patience: float) -> None:
    """Ask the process to stop, and kill it after `patience` seconds; with none, kill it at once."""
    with suppress(psutil.NoSuchProcess):
        if patience and _ask_to_stop(process):
            _wait(process, patience)
        if is_alive(process):
            process.kill()
            _wait(process, 30)


def _ask_to_stop(process: psutil.Process) -> bool:
    if not _WINDOWS:
        process.terminate()
        return True
    command = [sys.executable, "-I", "-c", _PRESS_CTRL_C, str(process.pid)]
    hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    return not subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, creationflags=hidden
    ).returncode


def _wait(process: psutil.Process, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while is_alive(process) and time.monotonic() < deadline:
        time.sleep(0.02)
