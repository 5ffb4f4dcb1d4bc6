"""python -m benchmarks.soak: kill `run` or its server at random moments; each rerun must give the same graph.

Each trial takes a synthetic collection in two parts, so that the kill may fall in a first run or a later one.
After the SIGKILLs come some trials of Ctrl-C, which are timed.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.measuring import started_workspace
from graphevent import Workspace
from graphevent.graph.lock import current_writer
from graphevent.training.worlds import as_tables, photo_world
from tests.graphs import digest, wipe

_COMMAND, _SERVER, _CTRL_C = "command killed", "server killed", "Ctrl-C"


def write_parts(folder: Path, size: int) -> list[list[str]]:
    """The arguments of two runs. The second brings late comments on the first's documents."""
    documents, comments = as_tables(photo_world(0, size))
    parts = []
    for part, rows in enumerate((slice(0, size * 9 // 10), slice(size * 9 // 10, size))):
        files = [str(folder / f"{name}-{part}.parquet") for name in ("documents", "comments")]
        documents[rows].write_parquet(files[0])
        comments.gather_every(2, part).write_parquet(files[1])
        parts.append([files[0], "--comments", files[1]])
    return parts


def start(workspace: Workspace, part: list[str]) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "graphevent", "run", *part, "-w", str(workspace.folder)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


def finish(process: subprocess.Popen[bytes], *, may_fail: bool = False) -> None:
    said = process.communicate()[1].decode()
    if "Traceback" in said or (process.returncode and not may_fail):
        raise SystemExit(said)


def await_writing(workspace: Workspace, process: subprocess.Popen[bytes]) -> None:
    """Moments count from here, since a kill during the imports would test nothing."""
    while process.poll() is None and f"process {process.pid} " not in (
        current_writer(workspace._session.store) or ""
    ):
        time.sleep(0.05)


def run_all(workspace: Workspace, parts: list[list[str]]) -> list[float]:
    seconds = []
    for part in parts:
        await_writing(workspace, process := start(workspace, part))
        began = time.monotonic()
        finish(process)
        seconds.append(time.monotonic() - began)
    return seconds


def kill_once(workspace: Workspace, part: list[str], delay: float, victim: str) -> float | None:
    """The seconds until the command ended, or None if it had finished before the signal."""
    assert workspace._session.server
    server, process = workspace._session.server.process(), start(workspace, part)
    assert server
    await_writing(workspace, process)
    with suppress(subprocess.TimeoutExpired):
        process.wait(delay)
    sent = time.monotonic()
    if running := process.poll() is None:
        chosen = signal.SIGINT if victim == _CTRL_C else signal.SIGKILL
        (server if victim == _SERVER else process).send_signal(chosen)
    finish(process, may_fail=running)
    return time.monotonic() - sent if running else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--interrupts", type=int, default=10)
    parser.add_argument("--documents", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    # The commands must reach the scratch workspace, never a server of the user's.
    os.environ.pop("NEO4J_URI", None)
    chance, kills = random.Random(arguments.seed), 0
    with tempfile.TemporaryDirectory() as folder, started_workspace() as workspace:
        parts = write_parts(Path(folder), arguments.documents)
        seconds, expected = run_all(workspace, parts), digest(workspace._session.store)
        while kills < arguments.kills + arguments.interrupts:
            wipe(workspace._session.store)
            turn = chance.randrange(len(parts))
            victim = _CTRL_C if kills >= arguments.kills else _SERVER if kills % 3 == 1 else _COMMAND
            run_all(workspace, parts[:turn])
            delay = chance.uniform(0, seconds[turn])
            if (ended := kill_once(workspace, parts[turn], delay, victim)) is None:
                seconds[turn] = delay
                continue
            kills += 1
            stages = ", ".join(workspace.db_start().unfinished) or "no stage"
            run_all(workspace, parts[turn:])
            same = digest(workspace._session.store) == expected
            print(f"{kills}: {victim} {delay:.1f} s into run {turn + 1}, in {stages};", end=" ")
            print(f"it ended in {ended:.1f} s;", end=" ")
            print("the same graph" if same else "ANOTHER GRAPH", flush=True)
            if not same:
                raise SystemExit(1)


if __name__ == "__main__":
    main()
