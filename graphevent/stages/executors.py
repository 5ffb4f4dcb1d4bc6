"""Where tasks run: on threads here, on a caller's executor, or on a Dask cluster."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from threadpoolctl import threadpool_limits

from graphevent.errors import InputError

# Each thread holds a window in memory, and one server can feed only so many.
_MOST_THREADS = 6


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def threads(count: int | None = None) -> Iterator[Executor]:
    """After an error the running tasks are awaited; after Ctrl-C they are not."""
    # One more than the cores, since a task spends part of its time waiting for the server.
    pool = ThreadPoolExecutor(min(count or cores() + 1, _MOST_THREADS), "graphevent")
    patient = True
    try:
        # Its threads would spin while they wait for each other, on cores that tasks and the server need.
        with threadpool_limits(1, "blas"):
            yield pool
    except KeyboardInterrupt:
        patient = False
        raise
    finally:
        pool.shutdown(wait=patient, cancel_futures=True)


@contextmanager
def executor_for(scheduler: Any) -> Iterator[Executor]:
    """`scheduler` is None, an Executor, a Dask scheduler's address, or a `distributed.Client`."""
    if scheduler is None:
        with threads() as pool:
            yield pool
    elif isinstance(scheduler, Executor):
        yield scheduler
    else:
        try:
            from graphevent.stages.on_dask import dask_executor
        except ModuleNotFoundError:
            raise InputError(
                "--scheduler needs Dask. Install graphevent with its extra: graphevent[dask]."
            ) from None
        with dask_executor(scheduler) as executor:
            yield executor
