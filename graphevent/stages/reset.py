"""Deleting results: the events alone, or the clusters too. Documents, comments and corrections stay."""

from graphevent.counting import counted
from graphevent.graph.batches import batched, delete_nodes, refuse_foreign_links, write_rows, write_until_done
from graphevent.graph.connection import Row, Store
from graphevent.graph.frames import read_one
from graphevent.graph.schema import count_nodes, refuse_foreign_nodes
from graphevent.graph.state import RESET, read_state, update_state
from graphevent.progress import Progress
from graphevent.stages.levels import update_levels
from graphevent.stages.outcomes import Confirm
from graphevent.stages.regroup import finish_regroup

NO_EVENTS = dict.fromkeys(("merged_through", "merge_settings", "merge_model", "revising"))
_NO_CLUSTERS = dict.fromkeys(("model", "windows", "revised_at", "revision", "rewriting"))
_EVENT_NOTES = dict.fromkeys(("merge_model", "reopening"))


def _results(store: Store) -> Row:
    """The element ids of all "events" and "clusters", none of which is someone else's."""
    (results,) = store.read("read/result_nodes")
    refuse_foreign_nodes(store)
    return results


def empty_events(store: Store, progress: Progress) -> None:
    """Readers are told that `merge` is rewriting them, until it says otherwise."""
    events = _results(store)["events"] if count_nodes(store)["Event"] else []
    refuse_foreign_links(store, events)
    update_state(store, _EVENT_NOTES, **NO_EVENTS, rewriting="merge")
    if events:
        with progress.step("Taking events apart"):
            _keep_ids(store)
            write_until_done(store, "write/reopen_events")


def _keep_ids(store: Store) -> None:
    write_rows(store, "write/hold_ids", read_one(store, "read/event_leaders"))


def begin_reset(store: Store, confirm: Confirm | None, model: str | None = None) -> None:
    """From here on the reset is certain: if this command dies, the next `cluster` does it, with `model`."""
    nodes = count_nodes(store)
    if confirm and nodes["Cluster"]:
        confirm(
            f"This deletes {counted(nodes['Cluster'], 'cluster')} and {counted(nodes['Event'], 'event')}. "
            "Documents, comments and corrections stay."
        )
    finish_regroup(store)
    results = _results(store)
    refuse_foreign_links(store, results["events"] + results["clusters"])
    notes = _EVENT_NOTES | {"model": model}
    update_state(store, notes, **NO_EVENTS, rewriting=RESET)


def finish_reset(store: Store, progress: Progress) -> None:
    if not read_state(store).resetting:
        return
    results = _results(store)
    with progress.step("Deleting clusters", len(results["clusters"]), "clusters") as advance:
        _keep_ids(store)
        delete_nodes(store, results["events"])
        update_levels(store)
        for batch in batched(results["clusters"], 1_000):
            write_until_done(store, "write/uncluster", nodes=batch)
            delete_nodes(store, batch, advance)
        write_until_done(store, "write/clear_late", clusters=None)
    others = [stage for stage in read_state(store).unfinished if stage not in ("cluster", "merge")]
    update_state(store, {"plan": None}, **_NO_CLUSTERS, unfinished=others)
