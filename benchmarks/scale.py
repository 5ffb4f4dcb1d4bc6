"""python -m benchmarks.scale: `run` at the usual size and at ten times it, on synthetic photos and posts.

A larger collection is several worlds of the usual size, one after another (a longer period) or all at once
(denser). Their people and events are their own.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import polars as pl

from benchmarks.measuring import print_table, started_workspace, timed
from graphevent import Workspace
from graphevent.pipeline.demo import as_tables
from graphevent.pipeline.reset import begin_reset, finish_reset
from graphevent.training.worlds import photo_world, post_world

WORLDS = {"photos": photo_world, "posts": post_world}
ADDED = 1000
_OWN = ("id", "author", "event", "document")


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


def slowest_answer(workspace: Workspace) -> float:
    """Of `events`, `event`, `author` and `search`, as whole commands, each on its second use."""
    (top,) = workspace.events(limit=1).to_dicts()
    author = workspace.store.run_text("MATCH (a:Author)-[:POSTED]->() RETURN a.id AS id LIMIT 1")[0]["id"]
    commands = (["events"], ["event", top["id"]], ["author", author], ["search", top["name"].split()[0]])
    return max(
        [timed("graphevent", *command, "-w", workspace.folder) for _ in range(2)][1].seconds
        for command in commands
    )


def measure(folder: Path) -> tuple[int, float, float, float, float, float, float]:
    with started_workspace() as workspace:
        run = ("graphevent", "run", "-w", workspace.folder)
        whole = timed(*run, folder / "documents", "--comments", folder / "comments")
        assert workspace.server
        server = workspace.server.process()
        assert server
        resident, scores = server.memory_info().rss / 1e9, workspace.evaluate()
        answer = slowest_answer(workspace)
        added = timed(*run, folder / "added.parquet").seconds
    return (
        scores["documents"],
        whole.seconds,
        whole.gigabytes,
        resident,
        scores["events"]["bcubed"],
        answer,
        added,
    )


def rows(kind: str, documents: int, factor: int) -> Iterator[tuple[object, ...]]:
    # Generated elsewhere: a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(2, get_context("spawn")) as pool:
        worlds, usual = Path(name), 0.0
        for written in [pool.submit(write_world, worlds, kind, seed, documents) for seed in range(factor)]:
            written.result()
        for shape, count in (("usual", 1), ("longer", factor), ("denser", factor)):
            pool.submit(lay_out, worlds, worlds / shape, count, shape == "longer").result()
            size, seconds, python, server, bcubed, answer, added = measure(worlds / shape)
            usual = usual or seconds
            figures = (f"{value:.1f}" for value in (seconds, seconds / usual, python, server))
            yield f"{kind}, {shape}", f"{size:,}", *figures, bcubed, f"{answer:.2f}", f"{added:.1f}"


def spread(documents: int, scheduler: str) -> Iterator[tuple[object, ...]]:
    """The seconds of each stage with threads and with Dask, and the share of them that is spent in tasks."""
    tables = as_tables(photo_world(0, documents))
    with started_workspace() as workspace:
        began = time.perf_counter()
        workspace.load(tables[0], comments=tables[1])
        load = time.perf_counter() - began
        # The first turn of each warms the server and the workers.
        for turn, place in enumerate([None, scheduler] * 2):
            with workspace.writing("cluster") as store:
                begin_reset(store, None)
                finish_reset(store, workspace.progress)
            began = time.perf_counter()
            workspace.cluster(scheduler=place)
            cluster = time.perf_counter() - began
            in_tasks = workspace.merge(scheduler=place).seconds_in_tasks
            merge = time.perf_counter() - began - cluster
            if turn > 1:
                share = (cluster + in_tasks) / (load + cluster + merge)
                yield (
                    "Dask" if place else "threads",
                    *(f"{s:.1f}" for s in (load, cluster, merge)),
                    f"{share:.0%}",
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=270_000, help="the usual size")
    parser.add_argument("--factor", type=int, default=10)
    parser.add_argument("--only", choices=WORLDS)
    parser.add_argument("--scheduler", help="instead, compare threads with this Dask cluster on this machine")
    arguments = parser.parse_args()
    if arguments.scheduler:
        header = ("Tasks on", "load, s", "cluster, s", "merge, s", "Spread")
        print_table(header, spread(arguments.documents, arguments.scheduler))
        return
    header = ("Collection", "Documents", "run, s", "Ratio", "Python, GB", "Server, GB", "B-Cubed")
    kinds = [arguments.only] if arguments.only else WORLDS
    print_table(
        (*header, "Slowest answer, s", f"Adding {ADDED:,}, s"),
        (row for kind in kinds for row in rows(kind, arguments.documents, arguments.factor)),
    )


if __name__ == "__main__":
    main()
