"""python -m benchmarks.soak: kill `run` or its server at random moments; each rerun must give the same graph.

Each trial takes a synthetic collection in two parts, so that the kill may fall in a first run or a later one.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.measuring import started_workspace
from graphevent import Workspace
from graphevent.pipeline.demo import as_tables
from graphevent.training.worlds import photo_world
from tests.graphs import digest, wipe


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


def run_all(workspace: Workspace, parts: list[list[str]]) -> list[float]:
    seconds = []
    for part in parts:
        began = time.monotonic()
        finish(start(workspace, part))
        seconds.append(time.monotonic() - began)
    return seconds


def kill_once(workspace: Workspace, part: list[str], delay: float, victim: str) -> bool:
    """False if the command had finished by then."""
    assert workspace.server
    server, process = workspace.server.process(), start(workspace, part)
    assert server
    with suppress(subprocess.TimeoutExpired):
        process.wait(delay)
    if running := process.poll() is None:
        (server if victim == "server" else process).kill()
    finish(process, may_fail=running)
    return running


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--documents", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    # The commands must reach the scratch workspace, never a server of the user's.
    os.environ.pop("NEO4J_URI", None)
    chance, kills = random.Random(arguments.seed), 0
    with tempfile.TemporaryDirectory() as folder, started_workspace() as workspace:
        parts = write_parts(Path(folder), arguments.documents)
        seconds, expected = run_all(workspace, parts), digest(workspace.store)
        while kills < arguments.kills:
            wipe(workspace.store)
            turn, victim = chance.randrange(len(parts)), "server" if kills % 3 == 1 else "command"
            run_all(workspace, parts[:turn])
            delay = chance.uniform(0, seconds[turn])
            if not kill_once(workspace, parts[turn], delay, victim):
                seconds[turn] = delay
                continue
            kills += 1
            stages = ", ".join(workspace.db_start().unfinished) or "no stage"
            run_all(workspace, parts[turn:])
            same = digest(workspace.store) == expected
            print(f"{kills}: the {victim}, {delay:.1f} s into run {turn + 1}, in {stages}:", end=" ")
            print("the same graph" if same else "ANOTHER GRAPH", flush=True)
            if not same:
                raise SystemExit(1)


if __name__ == "__main__":
    main()
