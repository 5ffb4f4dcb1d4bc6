"""What stories and developments add to `run`: python -m benchmarks.levels FILE [COMMENTS]

The last 100 documents are then run as an addition. Figures are processor seconds of Python and the server.
"""

import sys
import time
from collections import Counter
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
        server, spent = workspace._session.server.process(), Counter[str]()

        def both() -> float:
            return time.process_time() + sum(server.cpu_times()[:2])

        def count(name: str, clock: Callable[[], float]) -> None:
            step = getattr(merge, name)

            def timed(*arguments: Any) -> Any:
                spent[name] -= clock()
                result = step(*arguments)
                spent[name] += clock()
                return result

            setattr(merge, name, timed)

        # Meanwhile the server builds the events' indexes, which it would do anyway.
        count("first_levels", time.process_time)
        count("write_first_levels", both)
        count("update_levels", both)
        rows = pl.read_parquet(documents)
        for name, work in (
            (f"{len(rows) - 100:,} documents", lambda: workspace.run(rows[:-100], comments=list(comments))),
            ("100 more", lambda: workspace.run(rows[-100:])),
        ):
            spent.clear()
            before = both()
            work()
            total, levels = both() - before, sum(spent.values())
            print(f"{name}: {total:.1f} s, of which levels {levels:.1f} s (+{levels / (total - levels):.0%})")
            print("   ", ", ".join(f"{step} {seconds:.1f} s" for step, seconds in spent.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
