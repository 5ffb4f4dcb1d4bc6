"""Skewed loads against an ordinary one, and a small load as the graph grows. All data is synthetic.

Times are processor seconds of Python and the server together, which a busy machine disturbs least.
"""

import time

import polars as pl

from graphevent import Workspace

SIZE = 100_000
SMALL = 1000
_ROW = pl.int_range(pl.len())


def _scattered(values: int, seed: int) -> pl.Expr:
    return _ROW.hash(seed) % values


def collection(size: int, **skew: pl.Expr) -> tuple[pl.DataFrame, pl.DataFrame]:
    """As many comments as documents. `skew` replaces `author`, `commenter` or `target`."""
    parts = {
        "author": _scattered(size // 20, 1),
        "commenter": _scattered(size // 20, 2),
        "target": _scattered(size, 3),
    } | skew
    rows = pl.DataFrame({"row": range(size)}).with_columns(**parts)
    moment = pl.from_epoch(1_600_000_000 + 60 * pl.col("row"))
    documents = rows.select(
        id=pl.format("d{}", "row"),
        author=pl.format("a{}", "author"),
        title=pl.format("Title {}", "row"),
        uploaded_at=moment,
    )
    comments = rows.select(
        id=pl.format("c{}", "row"),
        document=pl.format("d{}", "target"),
        author=pl.format("a{}", "commenter"),
        created_at=moment,
    )
    return documents, comments


def timed_load(workspace: Workspace, name: str, size: int, **skew: pl.Expr) -> float:
    assert workspace._session.server
    server = workspace._session.server.process()
    assert server
    documents, comments = collection(size, **skew)
    before = time.process_time() + sum(server.cpu_times()[:2])
    workspace.load(documents, comments=comments, prefix=name)
    return time.process_time() + sum(server.cpu_times()[:2]) - before


def small_load(workspace: Workspace, name: str) -> None:
    seconds = min(timed_load(workspace, f"{name} {repeat}", SMALL) for repeat in range(3))
    print(
        f"{SMALL:,} documents and comments, into {workspace.status().documents:,} documents: {seconds:.2f} s"
    )


def main() -> None:
    skews = {
        "one author of every document": {"author": pl.lit(0)},
        "every comment on one document": {"target": pl.lit(0)},
        "one account comments on everything": {"commenter": pl.lit(0), "target": _ROW},
    }
    with Workspace()._scratch() as workspace:
        workspace.db_start()
        timed_load(workspace, "warm-up", SIZE // 2)
        small_load(workspace, "early")
        ordinary = timed_load(workspace, "ordinary", SIZE)
        print(f"{SIZE:,} ordinary documents and as many comments: {ordinary:.1f} s")
        for name, skew in skews.items():
            print(f"{name}: {timed_load(workspace, name, SIZE, **skew) / ordinary:.2f} times that")
        small_load(workspace, "late")


if __name__ == "__main__":
    main()
