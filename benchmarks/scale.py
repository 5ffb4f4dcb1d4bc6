"""python -m benchmarks.scale: `run` at the usual size and at ten times it, on synthetic photos and posts.

A larger collection is several worlds of the usual size, one after another (a longer period) or all at once
(denser). Their people and events are their own.
"""

import argparse
import re
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks.measuring import print_table, started_workspace, timed
from graphevent import Workspace
from graphevent.measures import score
from graphevent.training.worlds import as_tables, photo_world, post_world

WORLDS = {"photos": photo_world, "posts": post_world}
ADDED = 1000
_SHAPES = ["longer", "denser"]
_OWN = ("id", "author", "event", "document")
_BUSIEST_AUTHOR = "MATCH (a:Author) RETURN a.id AS id ORDER BY COUNT { (a)-[:POSTED]->() } DESC LIMIT 1"
_FIRST_WORLD = """MATCH (d:Document)-[:IN_CLUSTER]->()-[:PART_OF]->(e) WHERE d.id STARTS WITH '0:'
    RETURN collect(d.label) AS labels, collect(e.id) AS events"""


def write_world(folder: Path, kind: str, seed: int, documents: int) -> None:
    for name, table in zip(("documents", "comments"), as_tables(WORLDS[kind](seed, documents)), strict=True):
        own = ((f"{seed}:" + pl.col(column)).alias(column) for column in _OWN if column in table.columns)
        table.with_columns(own).write_parquet(folder / f"{name}-{seed}.parquet")


def lay_out(worlds: Path, folder: Path, count: int, in_turn: bool) -> None:
    """Write documents/ and comments/, and hold back the last documents to arrive as added.parquet."""
    arrivals = pl.read_parquet(worlds / "documents-0.parquet", columns=["uploaded_at"]).to_series()
    period = arrivals.quantile(0.98) - arrivals.quantile(0.02)
    for name in ("documents", "comments"):
        (folder / name).mkdir(parents=True)
        for seed in range(count):
            table = pl.read_parquet(worlds / f"{name}-{seed}.parquet")
            table = table.with_columns(pl.selectors.datetime() + period * seed * in_turn)
            if name == "documents" and seed == count - 1:
                table.tail(ADDED).write_parquet(folder / "added.parquet")
                table = table.head(-ADDED)
            table.write_parquet(folder / name / f"{seed}.parquet")


def slowest_answers(workspace: Workspace) -> list[float]:
    """Of `events`, `event`, `author` and `search`, as whole commands: on their first and second use."""
    (top,) = workspace.events(limit=1).to_dicts()
    author = workspace._session.store.run_text(_BUSIEST_AUTHOR)[0]["id"]
    commands = (["events"], ["event", top["id"]], ["author", author], ["search", top["name"].split()[0]])
    return [
        max(timed("graphevent", *command, "-w", workspace.folder).seconds for command in commands)
        for _ in range(2)
    ]


def measure(folder: Path) -> dict[str, Any]:
    with started_workspace() as workspace:
        run = ("graphevent", "run", "-w", workspace.folder)
        whole = timed(*run, folder / "documents", "--comments", folder / "comments")
        assert workspace._session.server
        server = workspace._session.server.process()
        assert server
        resident, status = server.memory_info().rss / 1e9, workspace.status()
        answers = slowest_answers(workspace)
        first_world = workspace._session.store.run_text(_FIRST_WORLD)[0]
        cluster, merge = (
            float(re.findall(rf"{step}: .* in ([\d.]+) s", whole.notes)[0])
            for step in ("Clustering", "Merging")
        )
        return {
            "Documents": f"{status.documents:,}",
            "Clusters": f"{status.clusters:,}",
            "run, s": whole.seconds,
            "load, cluster, merge": f"{whole.seconds - cluster - merge:.0f}, {cluster:.0f}, {merge:.0f}",
            "Python, GB": f"{whole.gigabytes:.1f}",
            "Server, GB": f"{resident:.1f}",
            "B-Cubed": workspace.evaluate()["events"]["bcubed"],
            "Of the first world": score(*map(pl.Series, first_world.values())).bcubed,
            "Slowest answer, s": "{:.1f}, then {:.1f}".format(*answers),
            f"Adding {ADDED:,}, s": f"{timed(*run, folder / 'added.parquet').seconds:.1f}",
        }


def rows(kind: str, documents: int, factor: int, shapes: list[str]) -> Iterator[dict[str, Any]]:
    # Generated elsewhere: a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(2, get_context("spawn")) as pool:
        worlds, usual = Path(name), 0.0
        for written in [pool.submit(write_world, worlds, kind, seed, documents) for seed in range(factor)]:
            written.result()
        for shape, count in {"usual": 1, **dict.fromkeys(shapes, factor)}.items():
            pool.submit(lay_out, worlds, worlds / shape, count, shape == "longer").result()
            figures = measure(worlds / shape)
            seconds = figures["run, s"]
            usual = usual or seconds
            timing = {"run, s": f"{seconds:.0f}", "Ratio": f"{seconds / usual:.1f}"}
            yield {"Collection": f"{kind}, {shape}"} | figures | timing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=270_000, help="the usual size")
    parser.add_argument("--factor", type=int, default=10)
    parser.add_argument("--only", choices=WORLDS)
    parser.add_argument("--shapes", nargs="+", choices=_SHAPES, default=_SHAPES)
    arguments = parser.parse_args()
    kinds = [arguments.only] if arguments.only else WORLDS
    measured = (
        row for kind in kinds for row in rows(kind, arguments.documents, arguments.factor, arguments.shapes)
    )
    first = next(measured)
    print_table(list(first), (list(row.values()) for row in chain([first], measured)))


if __name__ == "__main__":
    main()
