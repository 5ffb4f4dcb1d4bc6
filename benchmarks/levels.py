"""What stories and developments add to `run`: python -m benchmarks.levels FILE [COMMENTS]

The last 100 documents are then run as an addition. Figures are processor seconds of Python and the server.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import polars as pl

from graphevent import Workspace
from graphevent.stages import merge
from graphevent.stages.warm_up import exercise_kernels


def main(documents: str, *comments: str) -> None:
    exercise_kernels()
    with Workspace()._scratch() as workspace:
        assert workspace._session.server
        workspace.db_start()
        server, levels = workspace._session.server.process(), merge.update_levels

        def timed(work: Callable[[], Any]) -> float:
            before = time.process_time() + sum(server.cpu_times()[:2])
            work()
            return time.process_time() + sum(server.cpu_times()[:2]) - before

        spent: list[float] = []
        merge.update_levels = lambda *arguments: spent.append(timed(lambda: levels(*arguments)))
        rows = pl.read_parquet(documents)
        for name, work in (
            (f"{len(rows) - 100:,} documents", lambda: workspace.run(rows[:-100], comments=list(comments))),
            ("100 more", lambda: workspace.run(rows[-100:])),
        ):
            total = timed(work)
            added = spent[-1] / (total - spent[-1])
            print(f"{name}: {total:.1f} s, of which levels {spent[-1]:.1f} s (+{added:.0%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
