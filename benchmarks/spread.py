"""python -m benchmarks.spread SCHEDULER: `cluster` and `merge` on threads, and on a Dask cluster here."""

import argparse
import time
from collections.abc import Iterator

from benchmarks.measuring import print_table, started_workspace
from graphevent.stages.reset import begin_reset, finish_reset
from graphevent.training.worlds import as_tables, photo_world


def spread(documents: int, scheduler: str) -> Iterator[tuple[object, ...]]:
    """The seconds of each stage with threads and with Dask, and the share of them that is spent in tasks."""
    tables = as_tables(photo_world(0, documents))
    with started_workspace() as workspace:
        began = time.perf_counter()
        workspace.load(tables[0], comments=tables[1])
        load = time.perf_counter() - began
        # The first turn of each warms the server and the workers.
        for turn, place in enumerate([None, scheduler] * 2):
            with workspace._session.writing("cluster") as store:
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
    parser.add_argument("scheduler", help="its workers must be on this machine")
    parser.add_argument("--documents", type=int, default=270_000)
    arguments = parser.parse_args()
    header = ("Tasks on", "load, s", "cluster, s", "merge, s", "Spread")
    print_table(header, spread(arguments.documents, arguments.scheduler))


if __name__ == "__main__":
    main()
