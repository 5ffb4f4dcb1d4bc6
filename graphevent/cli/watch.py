"""The command `watch`."""

from __future__ import annotations

import inspect
import json
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from graphevent.cli.digest import show_digest
from graphevent.cli.frame import command, progress, wants_json, with_options, workspace
from graphevent.cli.load import load_options
from graphevent.cli.output import jsonable
from graphevent.cli.stages import MeaningOption, ModelOption
from graphevent.counting import counted
from graphevent.explore.lookup import Row
from graphevent.stages.outcomes import STANDING_OUT, Watched

_NOTE_SECONDS = 10
_ONLY_FOR_LOAD = ("comments", "labels")


def _reading_options(**given: Any) -> dict[str, Any]:
    return {name: value for name, value in load_options(**given).items() if name not in _ONLY_FOR_LOAD}


_of_load = inspect.signature(load_options, eval_str=True).parameters
_reading_options.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
    [parameter for name, parameter in _of_load.items() if name not in _ONLY_FOR_LOAD]
)


def _show(news: Row) -> None:
    if wants_json():
        sys.stdout.write(json.dumps(jsonable(news)) + "\n")
    else:
        show_digest([news])
    sys.stdout.flush()


def _describe(counts: Watched) -> str:
    others = {
        "updated": counts.updated,
        "already there": counts.unchanged,
        "left out as private": counts.private,
        "removed, as the source has deleted them": counts.removed,
        f"rejected, and listed in {counts.rejects}": counts.rejected,
    }
    rest = "".join(f"; {number:,} {what}" for what, number in others.items() if number)
    posts = f"{counted(counts.documents, 'document')} and {counted(counts.comments, 'comment')}"
    return f"{counted(counts.rows, 'row')}: {posts}{rest}."


class _Log:
    """A line for each batch, or for those of some seconds."""

    def __init__(self) -> None:
        self._counts, self._next = Watched(), 0.0

    def __call__(self, batch: Watched) -> None:
        self._counts.add(batch)
        if time.monotonic() >= self._next or batch.rejected:
            progress().note(f"{time.strftime('%H:%M:%S')} Stored {_describe(self._counts)}")
            self._counts, self._next = Watched(), time.monotonic() + _NOTE_SECONDS


@contextmanager
def _stopping_on_signals() -> Iterator[threading.Event]:
    """The first signal lets the batch finish. The next has its usual effect."""
    stop = threading.Event()
    names = ("SIGINT", "SIGTERM", "SIGBREAK") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    usual = {number: signal.getsignal(number) for number in numbers}

    def restore() -> None:
        for number, handler in usual.items():
            signal.signal(number, handler)

    def ask_to_stop() -> None:
        stop.set()
        progress().note("Storing what has been read. Ctrl-C again leaves that to the next watch.")

    def on_signal(*_: object) -> None:
        restore()
        # In a thread, since the signal may have come while this one held a lock that it needs.
        threading.Thread(target=ask_to_stop).start()

    for number in numbers:
        signal.signal(number, on_signal)
    try:
        yield stop
    finally:
        restore()


@command()
@with_options(_reading_options, into="options")
def watch(
    options: dict[str, Any],
    source: Annotated[str, typer.Argument(metavar="FOLDER|-", help="A folder, or - for standard input.")],
    report: Annotated[
        Path | None, typer.Option("--report", metavar="FILE.html", help="Keep this report up to date.")
    ] = None,
    min_score: Annotated[
        float, typer.Option("--min-score", metavar="SCORE", help="Announce events from this score on.")
    ] = STANDING_OUT,
    once: Annotated[bool, typer.Option("--once", help="Read what is new in the folder, and end.")] = False,
    model: ModelOption = None,
    meaning: MeaningOption = None,
) -> None:
    """Load posts as they come, and announce events.

    It runs until Ctrl-C or the end of the input. With --json, each announcement is one line of JSON.
    Example: graphevent watch incoming --report events.html
    """
    with _stopping_on_signals() as stop:
        total = workspace().watch(
            source,
            _show,
            report=report,
            min_score=min_score,
            once=once,
            stop=stop,
            on_batch=_Log(),
            model=model,
            meaning=meaning,
            **options,
        )
    progress().note(f"In all, stored {_describe(total)} Made {counted(total.announced, 'announcement')}.")
