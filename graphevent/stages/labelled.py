"""The two stages that read labels: `evaluate` and `train`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from graphevent.errors import ModelError, NotReadyError
from graphevent.graph.connection import Store
from graphevent.graph.frames import frame_of, read_frame, read_one
from graphevent.graph.readiness import whole_events
from graphevent.graph.schema import count_nodes
from graphevent.graph.state import read_state
from graphevent.graph.windows import read_documents
from graphevent.measures import score
from graphevent.progress import Progress
from graphevent.stages.outcomes import TrainSummary
from graphevent.tables import COMMENTS, DOCUMENTS, conform, in_arrival_order

if TYPE_CHECKING:
    from graphevent.stages.methods import Trainer

# Training holds its documents in memory, and more of them would not change the model.
MOST_TRAINING_DOCUMENTS = 300_000

_NO_LABELS = "No document has a label. Load them with an `event` column, or with --labels FILE."
_COUNTS = {"label": pl.String, "clusters": pl.String, "events": pl.String, "documents": pl.Int64}


def evaluate(store: Store) -> dict[str, Any]:
    """`events` is None between the first `cluster` and the first `merge`."""
    state, nodes = read_state(store), count_nodes(store)
    if state.model and state.merged_through is None and not state.rewriting:
        counts, stages = _label_counts(store), ["clusters"]
    else:
        with whole_events(store):
            counts, stages = _label_counts(store), ["clusters", "events"]
    if counts.is_empty():
        raise NotReadyError(_NO_LABELS)
    scored = counts.drop_nulls(stages)
    if scored.is_empty():
        raise NotReadyError("No labelled document is clustered yet. Run `graphevent cluster`, then `merge`.")
    each = scored.select(pl.col("label", *stages).rank("dense").repeat_by("documents").explode())
    result: dict[str, Any] = {"clusters": None, "events": None}
    for stage in stages:
        result[stage] = score(each["label"], each[stage])._asdict()
        result[stage]["count"] = result[stage].pop("groups")
    return result | {
        "documents": nodes["Document"],
        "labelled": counts["documents"].sum(),
        "scored": each.height,
        "labels": scored["label"].n_unique(),
    }


def _label_counts(store: Store) -> pl.DataFrame:
    return frame_of(read_one(store, "read/label_counts"), _COUNTS)


def train(store: Store, out: Path, method: str, trainer: "Trainer", progress: Progress) -> TrainSummary:
    """Only reads the graph: the trial clusters go to a scratch workspace."""
    from graphevent.core.model import write_model_file
    from graphevent.stages.scratch import scratch_link_counter

    if out.is_dir() or not os.access(out.parent, os.W_OK | os.X_OK):
        raise ModelError(
            f"Cannot write the model to {out}. Give --out a file in a folder that you can write to."
        )
    with progress.step("Reading the labelled documents"):
        documents, comments = _labelled(store)
    if documents.height == MOST_TRAINING_DOCUMENTS:
        progress.note(f"Training on the latest {MOST_TRAINING_DOCUMENTS:,} labelled documents.")
    with scratch_link_counter(progress) as count_links:
        content = trainer(documents, comments, count_links, progress)
    write_model_file(content, out)
    scores = content["training"]["scores"]
    return TrainSummary(str(out), method, documents.height, documents["label"].n_unique(), **scores)


def _labelled(store: Store) -> tuple[pl.DataFrame, pl.DataFrame]:
    rows = read_one(store, "read/labelled_nodes", limit=MOST_TRAINING_DOCUMENTS)
    if not rows:
        raise NotReadyError(_NO_LABELS)
    labels = frame_of(rows, {"node": pl.String, "label": pl.String})
    nodes = labels["node"].to_list()
    documents = read_documents(store, nodes).drop("label").join(labels, on="node")
    read = {name: COMMENTS[name] for name in ("id", "parent", "author", "kind", "created_at")}
    comments = read_frame(store, "read/comments_on", read, "nodes", nodes)
    return in_arrival_order(conform(documents, DOCUMENTS)), conform(comments, COMMENTS).sort("id")
