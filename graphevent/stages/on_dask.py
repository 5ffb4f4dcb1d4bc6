"""A Dask cluster as a `concurrent.futures.Executor`."""

import pickle
import secrets
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from distributed import Client, KilledWorker

from graphevent.errors import DatabaseError, InputError

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 30


class Sealed:
    """A value that Dask can move but not look into, so that no password reaches a log or the dashboard.

    Arrays also come out of it writable, as the compiled kernels expect them.
    """

    def __init__(self, value: Any) -> None:
        self._content = pickle.dumps(value, protocol=4)

    def __sizeof__(self) -> int:
        return len(self._content)

    def open(self) -> Any:
        return pickle.loads(self._content)


def _call(function: Sealed, arguments: Sealed) -> Sealed:
    return Sealed(function.open()(*arguments.open()))


def _share(value: Sealed) -> Sealed:
    return value


def _key(function: Callable[..., Any]) -> str:
    name = (function.func if isinstance(function, partial) else function).__name__
    return f"{name.strip('_')}-{secrets.token_hex(16)}"


class DaskExecutor(Executor):
    def __init__(self, client: Client) -> None:
        self._client = client
        self._submitted: list[Any] = []

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        remote = self._client.submit(_call, Sealed(partial(fn, **kwargs)), Sealed(args), key=_key(fn))
        self._submitted.append(remote)
        local: Future[Any] = Future()

        def deliver(_: Any) -> None:
            if local.set_running_or_notify_cancel():
                try:
                    local.set_result(remote.result().open())
                except BaseException as error:
                    local.set_exception(error)

        remote.add_done_callback(deliver)
        return local

    def map(self, fn: Callable[..., Any], *iterables: Iterable[Any], **_: Any) -> Iterator[Any]:
        # The function carries large arrays, so it travels once. As a task, unlike scattered data, it
        # survives the death of the worker that holds it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = self._client.submit(_share, Sealed(fn), key=_key(_share))
            tasks = [
                self._client.submit(_call, shared, Sealed(arguments), key=_key(fn))
                for arguments in zip(*iterables, strict=True)
            ]
        return (result.open() for result in self._client.gather(tasks))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._client.cancel([remote for remote in self._submitted if not remote.done()])


@contextmanager
def dask_executor(scheduler: str | Client) -> Iterator[Executor]:
    """A client that the caller gave stays open."""
    with ExitStack() as held:
        client = scheduler if isinstance(scheduler, Client) else held.enter_context(_connect(scheduler))
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                "The Dask scheduler has no workers. Start one with `dask worker ADDRESS`."
            ) from None
        try:
            yield held.enter_context(DaskExecutor(client))
        except KilledWorker:
            raise DatabaseError(
                "One task killed several Dask workers in a row, most likely for want of memory. Give each "
                "thread 1 GB, and run the command again."
            ) from None


def _connect(address: str) -> Client:
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise InputError(
            f"No Dask scheduler answers at {address}. Give --scheduler the address that `dask scheduler` "
            "prints, such as tcp://127.0.0.1:8786."
        ) from None
