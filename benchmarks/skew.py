"""python -m benchmarks.skew: `run` on skewed synthetic collections, against an ordinary one."""

import argparse
import time
from collections.abc import Iterator

import polars as pl

from benchmarks.measuring import print_table, started_workspace
from graphevent.stages.warm_up import exercise_kernels
from graphevent.training.worlds import as_tables, photo_world

Tables = tuple[pl.DataFrame, pl.DataFrame]
_ROW = pl.int_range(pl.len())


def collections(size: int) -> dict[str, Tables]:
    """Each has `size` documents and as many comments."""
    documents, comments = as_tables(photo_world(0, size))
    comments = comments.sample(size, with_replacement=True, seed=0).with_columns(id=pl.format("r{}", _ROW))
    first = pl.col("uploaded_at").first()
    one_evening = first + pl.duration(milliseconds=_ROW * (6 * 3_600_000 // size))
    bare = documents.select("id", "author", "uploaded_at")
    strange_words = pl.concat_str((_ROW.hash(seed).cast(pl.String) for seed in range(4)), separator=" w")
    return {
        "ordinary": (documents, comments),
        "one author": (
            documents.with_columns(author=pl.lit("one")),
            comments.with_columns(author=pl.when(_ROW % 5 == 0).then(pl.lit("one")).otherwise("author")),
        ),
        "one event": (
            documents.with_columns(
                title="harbour festival fireworks " + pl.col("title").fill_null(""),
                taken_at=one_evening,
                uploaded_at=one_evening,
                latitude=50.0,
                longitude=1.0,
            ),
            comments,
        ),
        "all comments on one document": (documents, comments.with_columns(pl.first("document"))),
        "one account comments on everything": (
            documents,
            comments.with_columns(document=documents["id"], author=pl.lit(documents["author"].mode().min())),
        ),
        "identical posts": (bare.with_columns(title=pl.lit("win a prize today")), comments),
        "unrelated posts": (bare.with_columns(author=pl.format("a{}", _ROW), title=strange_words), comments),
        "one instant": (documents.with_columns(taken_at=first, uploaded_at=first), comments),
    }


def measure(documents: pl.DataFrame, comments: pl.DataFrame) -> tuple[float, float, int, int]:
    with started_workspace() as workspace:
        assert workspace._session.server
        server = workspace._session.server.process()
        assert server
        began, used = time.perf_counter(), time.process_time() + sum(server.cpu_times()[:2])
        summary = workspace.run(documents, comments=comments)
        used = time.process_time() + sum(server.cpu_times()[:2]) - used
        return time.perf_counter() - began, used, summary.cluster.clusters, summary.merge.events


def rows(size: int, only: str) -> Iterator[tuple[object, ...]]:
    exercise_kernels()
    ordinary = None
    for name, tables in collections(size).items():
        if ordinary and only not in name:
            continue
        seconds, used, clusters, events = measure(*tables)
        ordinary = ordinary or (seconds, used)
        figures = (f"{value:.1f}" for value in (seconds, seconds / ordinary[0], used / ordinary[1]))
        yield name, f"{clusters:,}", f"{events:,}", *figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--only", default="", help="part of a collection's name")
    arguments = parser.parse_args()
    header = ("Collection", "Clusters", "Events", "run, s", "Ratio", "Ratio of processor time")
    print_table(header, rows(arguments.documents, arguments.only))


if __name__ == "__main__":
    main()
