"""The demo's place in a graph: it goes only into an empty one, and makes way for the first real load."""

from graphevent.pipeline.load import load, staging_folder
from graphevent.pipeline.load_summary import LoadSummary
from graphevent.pipeline.reset import begin_reset, finish_reset
from graphevent.progress import Progress
from graphevent.readers import ReadOptions, stage
from graphevent.store.batches import delete_nodes
from graphevent.store.connection import Store
from graphevent.store.frames import read_one
from graphevent.store.metadata import read_metadata, update_metadata
from graphevent.store.schema import count_nodes


def claim_for_demo(store: Store) -> bool:
    """False if the graph holds anything but the demo."""
    if any(count_nodes(store).values()) and not read_metadata(store).get("demo"):
        return False
    update_metadata(store, demo=True)
    return True


def load_demo(store: Store, progress: Progress) -> LoadSummary:
    from graphevent.training.worlds import demo_world

    world = demo_world()
    progress.note(
        f"A synthetic collection: {world.documents.height:,} posts and {world.comments.height:,} comments."
    )
    documents = world.documents.drop("platform", "parent", "root").rename({"label": "event"})
    comments = world.comments.drop("platform").rename({"parent": "document"})
    with staging_folder() as folder:
        staged = stage([documents], folder, ReadOptions([comments]), progress)
        summary = LoadSummary.of(staged, dry_run=False)
        load(store, staged, folder, "", summary, progress)
    return summary


def clear_demo(store: Store, progress: Progress) -> None:
    if not read_metadata(store).get("demo"):
        return
    progress.note("Removing the demo's synthetic collection, to make way for yours.")
    begin_reset(store, None)
    finish_reset(store, progress)
    delete_nodes(store, read_one(store, "read/post_nodes"))
    update_metadata(store, demo=None, unfinished=None)
