"""Progress on standard error: bars with a rate and the time left in a terminal, plain lines in a log."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING

from graphevent.cli.text import printable
from graphevent.progress import Advance, Progress

if TYPE_CHECKING:
    import rich.progress

# Shorter steps leave no line behind, and a log gets one line this often from a longer one.
_NOTABLE_SECONDS = 1.0
_LOG_SECONDS = 15.0


class _Step:
    def __init__(self, name: str, total: int | None, unit: str) -> None:
        self.name, self.total, self.unit = printable(name), total, unit
        self.done = 0
        self.began = self.logged = time.monotonic()

    def amount(self, number: float) -> str:
        if self.unit == "bytes":
            return f"{number / 1e6:,.1f} MB"
        return f"{number:,.0f} {self.unit.removesuffix('s') if number == 1 else self.unit}".strip()

    def __str__(self) -> str:
        elapsed = max(time.monotonic() - self.began, 1e-3)
        if not self.done:
            return f"{elapsed:.0f} s"
        rate = self.done / elapsed
        speed = f"{self.amount(rate)}/s" if rate >= 1 else f"{1 / rate:.0f} s each"
        if not self.total:
            return f"{self.amount(self.done)}, {speed}"
        left = timedelta(seconds=round(max(self.total - self.done, 0) / rate))
        return f"{min(self.done / self.total, 1):.0%}, {speed}, {left} left"


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._bars: rich.progress.Progress | None = None
        self._mutex = threading.RLock()

    @contextmanager
    def step(self, name: str, total: int | None = None, unit: str = "") -> Iterator[Advance]:
        step = _Step(name, total, unit)
        with self._bar(step) if sys.stderr.isatty() else self._log(step) as redraw:

            def advance(done: int) -> None:
                with self._mutex:
                    step.done += done
                    redraw(step.done)

            yield advance
        if (elapsed := time.monotonic() - step.began) >= _NOTABLE_SECONDS:
            amount = f"{step.amount(step.done)} in " if step.done and unit else ""
            self.note(f"{step.name}: {amount}{elapsed:.1f} s")

    def note(self, text: str) -> None:
        line = printable(text, keep_lines=True)
        with self._mutex:
            if self._bars:
                self._bars.console.print(line, soft_wrap=True)
            else:
                sys.stderr.write(line + "\n")

    @contextmanager
    def _log(self, step: _Step) -> Iterator[Advance]:
        def redraw(_: int) -> None:
            if time.monotonic() - step.logged >= _LOG_SECONDS:
                step.logged = time.monotonic()
                self.note(f"{step.name}: {step}")

        yield redraw

    @contextmanager
    def _bar(self, step: _Step) -> Iterator[Advance]:
        with self._mutex:
            bars = self._bars = self._bars or _start_bars()
            task = bars.add_task(step.name, total=step.total, step=step)
        try:
            yield lambda done: bars.update(task, completed=done)
        finally:
            with self._mutex:
                bars.remove_task(task)
                if not bars.tasks:
                    bars.stop()
                    self._bars = None


def _start_bars() -> rich.progress.Progress:
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn
    from rich.progress import Progress as Bars

    bars = Bars(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=20),
        TextColumn("{task.fields[step]}", markup=False),
        console=Console(stderr=True, markup=False, emoji=False, highlight=False),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    )
    bars.start()
    return bars
