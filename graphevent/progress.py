"""How long steps report to whoever is watching. The command line draws it; by default it is silent."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int], None]


class Progress:
    @contextmanager
    def step(self, name: str, total: int | None = None, unit: str = "") -> Iterator[Advance]:
        """Run one named step, and yield a thread-safe function that counts the units done."""
        yield lambda done: None

    def note(self, text: str) -> None:
        """Tell the user something that is not a result. The text is plain, never markup."""


SILENT = Progress()
