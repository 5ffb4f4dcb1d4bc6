"""What the benchmarks share: a fresh server, timed commands, and tables."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from graphevent import Workspace


class Timed(NamedTuple):
    seconds: float
    gigabytes: float  # the process's peak, without any server
    output: str
    notes: str


@contextmanager
def started_workspace(*, long_work: bool = False) -> Iterator[Workspace]:
    """An empty workspace whose private server is up, as an earlier command would have left it."""
    with Workspace()._scratch() as workspace:
        if long_work:
            workspace._session.expect_long_work()
        workspace._session.server.start()
        yield workspace


def own_environment() -> dict[str, str]:
    """Away from any NEO4J_URI."""
    return {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}


def timed(module: str, *arguments: object) -> Timed:
    """Run `python -m module` to its end."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as notes:
        began = time.perf_counter()
        command = [sys.executable, "-m", module, *map(str, arguments)]
        process = subprocess.Popen(command, stdout=output, stderr=notes, env=own_environment())
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, status
        output.seek(0), notes.seek(0)
        if status:
            raise SystemExit(f"{' '.join(command)} failed:\n{notes.read()}")
        gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
        return Timed(seconds, gigabytes, output.read(), notes.read())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, each row as soon as it is known."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        print(
            "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |",
            flush=True,
        )
