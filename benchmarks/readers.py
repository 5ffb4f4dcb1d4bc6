"""How fast each reader stages synthetic posts, against a peer that only parses the same file.

python -m benchmarks.readers [FORMAT...]
"""

import csv
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import libipld
import polars as pl

from benchmarks.exports import WRITERS, posts
from graphevent.readers import stage

_TABLE_ROWS, _NESTED_ROWS = 100_000, 20_000


def _csv(separator: str, path: Path) -> object:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


def _json(path: Path) -> object:
    return json.loads(path.read_bytes().removeprefix(b"window.YTD.tweets.part0 = "))


def _json_lines(path: Path) -> object:
    with path.open("rb") as file:
        return sum(len(json.loads(line)) for line in file)


_TABLE_PEERS: dict[str, tuple[str, Callable[[Path], object]]] = {
    **dict.fromkeys(("csv", "twarc-csv"), ("csv.DictReader", partial(_csv, ","))),
    **dict.fromkeys(("tsv", "yfcc100m"), ("csv.DictReader", partial(_csv, "\t"))),
    "excel": ("polars.read_excel", pl.read_excel),
    "parquet": ("polars.read_parquet", pl.read_parquet),
    "json": ("json.loads", _json),
    "jsonl": ("json.loads", _json_lines),
}
_PEERS = {
    **_TABLE_PEERS,
    **dict.fromkeys(("twitter-archive", "mastodon", "mastodon-outbox"), ("json.loads", _json)),
    **dict.fromkeys(("telegram", "instagram-download", "facebook-download"), ("json.loads", _json)),
    "bluesky-repo": ("libipld.decode_car", lambda path: libipld.decode_car(path.read_bytes())),
    "sed": ("ElementTree.parse", ElementTree.parse),
}


def _clock() -> float:
    """Processor seconds so far, with those of the process that parses workbooks."""
    spent = os.times()
    return time.process_time() + spent.children_user + spent.children_system


def _cpu_seconds(work: Callable[[], object]) -> float:
    """The better of two, summed over threads, so that the figures are those of one core."""
    timings = []
    for _ in range(2):
        start = _clock()
        work()
        timings.append(_clock() - start)
    return min(timings)


def main() -> None:
    everything = posts(_TABLE_ROWS)
    print("| Format | Rows a second | MB a second | Peer, which only parses | Our time / peer's |")
    print("|---|---:|---:|---|---:|")
    for name in sys.argv[1:] or WRITERS:
        some = everything if name in _TABLE_PEERS else everything[:_NESTED_ROWS]
        peer, parse = _PEERS.get(name, ("json.loads", _json_lines))
        with tempfile.TemporaryDirectory() as folder:
            path, out = Path(folder) / "posts", Path(folder) / "staged"
            size = path.write_bytes(WRITERS[name](some))
            assert stage([path], out).reports[0].documents == len(some)
            ours, theirs = _cpu_seconds(partial(stage, [path], out)), _cpu_seconds(partial(parse, path))
        speeds = f"{round(len(some) / ours, -3):,.0f} | {size / ours / 1e6:.0f}"
        print(f"| `{name}` | {speeds} | `{peer}` | {ours / theirs:.1f} |", flush=True)


if __name__ == "__main__":
    main()
