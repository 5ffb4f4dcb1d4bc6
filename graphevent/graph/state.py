"""What the graph remembers of its own making, and the one guard that keeps commands off unfinished work.

The state is one small node, which every command reads. A larger value is a note, with a node of its own.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any

from graphevent.errors import DatabaseError, NotReadyError
from graphevent.graph.connection import Store, Transaction

FORMAT = 2
RESET = "cluster --reset"

# For each command, the interrupted ones that it can neither finish nor work around. An interrupted merge
# leaves events that still quote documents which they no longer hold.
_WAITS_FOR = {
    "cluster": ("load",),
    "revise": ("load", "forget"),
    "merge": (RESET, "cluster", "forget"),
    "forget": (RESET, "merge"),
    "forget again": (RESET,),
}


@dataclass(frozen=True)
class State:
    # 0 for a database that graphevent has not written to.
    format: int = 0
    # Commands that are running now, or were interrupted and not run again.
    unfinished: Sequence[str] = ()
    # The inputs of interrupted loads whose posts no later load has brought.
    partial_loads: Sequence[str] = ()
    # The command that has left the events half written.
    rewriting: str | None = None
    # An earlier release described the events. The next command that repairs clusters describes them all anew.
    outdated: bool = False
    # Rises with each change to the events, so that a reader can tell that one came between its reads.
    revision: int = 0

    # Fingerprints of the models that made the clusters and the events. Notes of these names hold the models.
    model: str | None = None
    merge_model: str | None = None
    merge_settings: str | None = None
    windows: int = 0
    # Clusters up to this position are in events. None before the first merge.
    merged_through: int | None = None
    # Recent documents are out of their events, until the next merge ends.
    revising: bool = False
    # How many documents there were when all of them were last clustered together.
    revised_at: int = 0

    # Counts the additions since the first run. Loads with no merge between them are one.
    addition: int = 0
    # The platforms whose posts plain tables have been seen to hold or answer.
    table_platforms: Sequence[str] = ()
    demo: bool = False
    # The addition with which the first `watch` began. From then on, readers take turns with it.
    watched_from: int | None = None
    # The day on which a `watch` last began an addition, which a restart that day goes on with.
    watched_day: str | None = None
    # A `watch` has put off the stories and developments of its last batches.
    levels_due: bool = False
    # The number of nodes with each of our labels after the last command, on a shared server.
    counts: Sequence[int] = ()

    @property
    def resetting(self) -> bool:
        return self.rewriting == RESET

    @property
    def interrupted(self) -> list[str]:
        return sorted({*self.unfinished, *filter(None, [self.rewriting])})

    def require_ready_for(self, command: str) -> None:
        for earlier in _WAITS_FOR[command]:
            if earlier in self.interrupted:
                raise NotReadyError(f"The last `graphevent {earlier}` was interrupted. Run it again first.")


_DEFAULTS = {field.name: field.default for field in fields(State)}


def read_state(store: Store) -> State:
    stored: dict[str, Any] = next((row["state"] for row in store.read("read/state")), {})
    if stored.get("format", 0) > FORMAT:
        raise DatabaseError(
            f"The graph has format version {stored['format']}, and this graphevent reads up to {FORMAT}. "
            "Upgrade graphevent."
        )
    return State(**{name: value for name, value in stored.items() if name in _DEFAULTS})


def read_note(store: Store, name: str) -> Any:
    return next((row["content"] for row in store.read("read/note", id=name)), None)


def update_state(store: Store, notes: Mapping[str, str | bytes | None] | None = None, **changes: Any) -> None:
    """Change notes and fields of State in one transaction. None removes a note, or resets a field."""
    # A default is stored as nothing, so that equal states are equal graphs.
    values = {name: None if value in (_DEFAULTS[name], []) else value for name, value in changes.items()}

    def work(transaction: Transaction) -> None:
        for name, content in (notes or {}).items():
            transaction.run("write/note", id=name, content=content)
        transaction.run("write/state", values=values)

    store.transact(work)


@contextmanager
def unfinished(store: Store, command: str, **notes: str) -> Iterator[None]:
    """Record the command as unfinished, and keep its `notes`, until the block ends without an error."""
    update_state(store, notes, unfinished=sorted({*read_state(store).unfinished, command}))
    yield
    others = [name for name in read_state(store).unfinished if name != command]
    update_state(store, dict.fromkeys(notes), unfinished=others)
