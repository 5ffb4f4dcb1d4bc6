"""Whether the events in the graph are a whole result. Light enough for every reading verb to ask first."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from graphevent.errors import NotFoundError, NotReadyError
from graphevent.graph.connection import Store
from graphevent.graph.lock import current_writer
from graphevent.graph.schema import count_nodes
from graphevent.graph.state import State, read_state
from graphevent.graph.turns import reading_turn


def require_events(store: Store) -> State:
    """Raise NotReadyError before the first merge, and while events are half written."""
    state = read_state(store)
    if command := state.rewriting or ("forget" if "forget" in state.unfinished else None):
        if not store.guard and (writer := current_writer(store)):
            raise NotReadyError(
                f"The events are being rewritten by {writer}. Try again when it has finished."
            )
        raise NotReadyError(
            f"The events were being rewritten when `graphevent {command}` was interrupted. Run it again."
        )
    if state.merged_through is None:
        nodes = count_nodes(store)
        if not nodes["Document"]:
            raise NotReadyError("There are no documents yet. Start with `graphevent run FILE`.")
        steps = "`graphevent cluster`, then " if nodes["Unclustered"] else ""
        raise NotReadyError(f"There are no events yet. Run {steps}`graphevent merge`.")
    return state


@contextmanager
def whole_events(store: Store) -> Iterator[None]:
    """As `require_events`, and raise afterwards if a rewrite began while the block was reading."""
    with nullcontext() if read_state(store).watched_from is None else reading_turn(store):
        revision = require_events(store).revision
        yield
        if require_events(store).revision != revision:
            raise NotReadyError("The events were rewritten while they were being read. Try again.")


def resolve_event(store: Store, name: str) -> tuple[str, list[str]]:
    """Today's id and the clusters of the event that had this id, or that holds this cluster."""
    name = name.encode(errors="replace").decode()
    found = store.read("read/event_of_id", id=name) or store.read("read/event_of_former_id", id=name)
    for row in found:
        return row["id"], row["clusters"]
    raise NotFoundError(
        f"There is no event or merged cluster {name!r}. `graphevent events` lists the events."
    )
