"""Stale clusters, whose documents were edited, forgotten or made comments: summarised anew, or deleted."""

from itertools import groupby

import polars as pl

from graphevent.core.window import MIN_WINDOW_DOCUMENTS, WINDOW_DOCUMENTS
from graphevent.graph.batches import write_rows, write_until_done
from graphevent.graph.connection import Store
from graphevent.graph.events import delete_by_id, in_whole_events, read_members
from graphevent.graph.frames import read_frame, read_one
from graphevent.graph.state import read_note, read_state, update_state
from graphevent.graph.windows import read_documents
from graphevent.progress import Progress
from graphevent.stages.cluster_window import CLUSTER_TIMES, borrow, open_window, summarise
from graphevent.stages.ids import WINDOW_POSITIONS
from graphevent.stages.levels import update_levels
from graphevent.stages.methods import model_in_graph
from graphevent.stages.regroup import finish_regroup, regroup
from graphevent.stages.revision import finish_reopening
from graphevent.tables import in_arrival_order


def repair(store: Store, command: str, progress: Progress) -> int:
    """Bring every cluster and event up to date with its documents. Returns the number of stale clusters."""
    finish_regroup(store, progress)
    finish_reopening(store)
    if read_state(store).outdated:
        write_until_done(store, "write/all_stale")
        update_state(store, outdated=None)
    stale = read_one(store, "read/stale")
    if not stale:
        return 0
    # A watch makes a window every few seconds, and each batch of deletions falls in many of them.
    # A stream's statistics change slowly, so one small window serves them all.
    in_stream = read_state(store).watched_from is not None and len(stale) <= MIN_WINDOW_DOCUMENTS
    with progress.step("Updating changed clusters", len(stale), "clusters") as advance:
        for _, rows in groupby(stale, key=lambda row: in_stream or row[1] // WINDOW_POSITIONS):
            clusters = [name for name, _ in rows]
            _repair_window(store, command, clusters, MIN_WINDOW_DOCUMENTS if in_stream else WINDOW_DOCUMENTS)
            advance(len(clusters))
    return len(stale)


def catch_up_levels(store: Store, progress: Progress) -> None:
    """Bring up to date the stories and developments that a watch has put off."""
    if read_state(store).levels_due:
        update_levels(store, progress)
        update_state(store, levels_due=None)


def _repair_window(store: Store, command: str, clusters: list[str], size: int) -> None:
    held = read_frame(
        store, "read/member_nodes", {"name": pl.String, "node": pl.String}, "clusters", clusters
    )
    emptied = set(clusters) - set(held["name"])
    if held.height:
        _summarise_again(store, held, size)
    members = read_members(store, list(in_whole_events(store, clusters)))
    merged = members.drop_nulls("event")
    delete_by_id(store, [], sorted(emptied - set(merged["id"])))
    if merged.height:
        staying = merged.filter(~pl.col("id").is_in(list(emptied)))
        regroup(store, command, merged, staying, stale=clusters)
    else:
        write_rows(store, "write/clear_stale", clusters)


def _summarise_again(store: Store, held: pl.DataFrame, size: int) -> None:
    nodes = held["node"].to_list()
    own = in_arrival_order(read_documents(store, nodes).join(held, on="node"))
    method = model_in_graph(read_note(store, "model")).method
    window = open_window(borrow(store, own, size - own.height, nodes), own, method)
    placed = own.with_columns(cluster=pl.col("name").rank("dense").cast(pl.Int64) - 1)
    summaries = summarise(window, placed, name=pl.first("name"), documents=pl.len())
    rows = summaries.select("name", "documents", *CLUSTER_TIMES, "profile", "digest").rows()
    write_rows(store, "write/cluster_summaries", rows)
