"""What a deletion took, by which its traces outside the graph are found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Needles:
    # Ids, handles and names, of people and of posts. None and empty values are ignored.
    names: Sequence[str | None] = ()
    texts: Sequence[str | None] = ()


# A stage calls this before it deletes anything that a person wants gone.
OweWipe = Callable[[Needles], None]
