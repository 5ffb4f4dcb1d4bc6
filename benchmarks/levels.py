"""What stories and developments add to `run`: python -m benchmarks.levels FILE [COMMENTS]

The last 200 documents are then run as two additions, of which the second must start the server, as a daily
one does. Figures are processor seconds of Python and the server.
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
        workspace.db_start()
        spent = Counter[str]()

        def both() -> float:
            assert workspace._session.server
            server = workspace._session.server.process()
            return time.process_time() + (sum(server.cpu_times()[:2]) if server else 0)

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

        def measure(name: str, part: pl.DataFrame, *comments: str) -> None:
            spent.clear()
            before = both()
            workspace.run(part, comments=list(comments))
            total, levels = both() - before, sum(spent.values())
            print(f"{name}: {total:.1f} s, of which levels {levels:.1f} s (+{levels / (total - levels):.0%})")
            print("   ", ", ".join(f"{step} {seconds:.1f} s" for step, seconds in spent.items()))

        measure(f"{len(rows) - 200:,} documents", rows[:-200], *comments)
        measure("100 more", rows[-200:-100])
        workspace.db_stop()
        measure("100 more, with the server's start", rows[-100:])


if __name__ == "__main__":
    main(*sys.argv[1:])
