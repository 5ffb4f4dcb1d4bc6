"""python -m benchmarks.cold DATA OTHER: `run` from a cold start, beside another release's command."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import polars as pl

from benchmarks.measuring import own_environment, print_table

_ADDED = 1000
_OURS = (sys.executable, "-m", "graphevent")


def _inputs(data: Path, scratch: Path) -> dict[str, list[list[object]]]:
    """Each collection's runs, of which the later ones add to the first."""
    photos = pl.read_parquet(data / "photos" / "documents.parquet").sort("uploaded_at").tail(_ADDED)
    later = pl.col("uploaded_at", "taken_at").dt.offset_by("30d")
    photos.with_columns(later, id="added-" + pl.col("id")).write_parquet(added := scratch / "added.parquet")

    def with_comments(name: str) -> list[object]:
        return [data / name / "documents.parquet", "--comments", data / name / "comments.parquet"]

    return {
        "germanwings": [[data / "formats" / "twitter-v1" / "germanwings-threads.jsonl.gz"]],
        "hackernews_2020": [[data / "streams" / "hackernews_2020" / "documents.parquet"]],
        "telegram": [[data / "streams" / "telegram" / "documents.parquet"]],
        "feed": [with_comments("feed")],
        "photos": [with_comments("photos"), [added]],
    }


def _seconds(command: Sequence[object], runs: list[list[object]]) -> list[float]:
    """The workspace does not exist at first, so the making and start of its server count."""
    with tempfile.TemporaryDirectory() as folder:

        def call(*arguments: object) -> float:
            line, began = [*command, *arguments, "--workspace", Path(folder) / "w"], time.perf_counter()
            # Neither the folder nor the path may hand our code to the other release.
            environment = own_environment() | ({} if command is _OURS else {"PYTHONPATH": ""})
            done = subprocess.run(list(map(str, line)), cwd=folder, env=environment, capture_output=True)
            if done.returncode:
                raise SystemExit(done.stderr.decode())
            return time.perf_counter() - began

        try:
            return [call("run", *arguments) for arguments in runs]
        finally:
            call("db", "stop")


def _rows(name: str, runs: list[list[object]], other: Path, repeats: int) -> Iterator[tuple[str, ...]]:
    turns = [(_seconds(_OURS, runs), _seconds([other], runs)) for _ in range(repeats)]
    for step in range(len(runs)):
        ours, theirs = (median(turn[side][step] for turn in turns) for side in (0, 1))
        work = f"Adding {_ADDED:,} to that" if step else name
        yield work, f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("other", type=Path, help="the other release's command; run its demo once first")
    parser.add_argument("--only", nargs="+", help="names of collections")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        inputs = _inputs(arguments.data.absolute(), Path(scratch))
        rows = (
            row
            for name in arguments.only or inputs
            for row in _rows(name, inputs[name], arguments.other.absolute(), arguments.repeats)
        )
        print_table(("`run`", "Today", "The other release", "Ratio"), rows)


if __name__ == "__main__":
    main()
