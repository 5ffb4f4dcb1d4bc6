"""The demo's place in a graph: it goes only into an empty one, and makes way for the first real load."""

import polars as pl

from graphevent.graph.batches import delete_nodes
from graphevent.graph.connection import Store
from graphevent.graph.frames import read_one
from graphevent.graph.schema import count_nodes
from graphevent.graph.state import read_state, update_state
from graphevent.progress import Progress
from graphevent.readers import ReadOptions, stage
from graphevent.scratch import scratch_folder
from graphevent.stages.load import load
from graphevent.stages.load_summary import LoadSummary


def claim_for_demo(store: Store) -> bool:
    """False if the graph holds anything but the demo."""
    if any(count_nodes(store).values()) and not read_state(store).demo:
        return False
    update_state(store, demo=True)
    return True


def load_demo(
    store: Store, documents: pl.DataFrame, comments: pl.DataFrame, progress: Progress
) -> LoadSummary:
    progress.note(f"A synthetic collection: {documents.height:,} posts and {comments.height:,} comments.")
    with scratch_folder() as folder:
        staged = stage([documents], folder, ReadOptions([comments]), progress)
        summary = LoadSummary.of(staged, dry_run=False)
        load(store, staged, folder, ReadOptions(), summary, progress)
    return summary


def clear_demo(store: Store, progress: Progress) -> None:
    if not read_state(store).demo:
        return
    from graphevent.stages.reset import begin_reset, finish_reset

    progress.note("Removing the demo's synthetic collection, to make way for yours.")
    begin_reset(store, None)
    finish_reset(store, progress)
    delete_nodes(store, read_one(store, "read/post_nodes"))
    update_state(store, {"corrections": None, "input_counts": None}, demo=None, unfinished=None)
