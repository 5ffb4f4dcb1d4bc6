"""Staged rows -> the graph.

Everything is decided before the first write, and each write is whole in itself: authors, documents,
comments on their final documents, and last the earlier posts that these now place. So a load that is
killed leaves a sound graph, in which its rerun finds some rows already there and writes the rest.
"""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import polars as pl

from graphevent.graph import posts
from graphevent.graph.connection import Store
from graphevent.graph.schema import count_nodes
from graphevent.graph.server.folder import create_workspace, private_folder
from graphevent.graph.state import read_state, unfinished
from graphevent.progress import Progress
from graphevent.readers import Staged
from graphevent.stages.load_matching import Changes, as_comments, match
from graphevent.stages.load_summary import LoadSummary
from graphevent.stages.load_threads import place_posts

_MOVED = pl.col("document") != pl.col("id")


def load(
    store: Store, staged: Staged, folder: Path, prefix: str, summary: LoadSummary, progress: Progress
) -> None:
    """Write under the caller's writer lock, and correct the summary's counts by what the graph held."""
    stored = count_nodes(store)
    empty = not (stored["Document"] or stored["Comment"])
    mending = "load" in read_state(store).unfinished
    with progress.step("Comparing with the graph", summary.documents + summary.comments, "rows") as advance:
        changes = match(None if empty else store, staged, folder, prefix, advance)
        placed = place_posts(None if empty else store, changes, mending=mending)

    replies = placed.filter(_MOVED, role="reply")
    comments = placed.filter(role="comment")
    adopted = placed.filter(_MOVED, role="orphan")
    attached = placed.filter(pl.col("document").is_not_null(), role="waiting")
    summary.documents = changes.counts["documents"] - replies.height
    summary.comments = comments.height + replies.height
    summary.updated = changes.counts["edited documents"] + changes.counts["edited comments"]
    summary.unchanged = changes.unchanged
    summary.orphans = placed.filter(~_MOVED, role="reply").height
    summary.waiting = comments["document"].null_count()
    summary.attached = adopted.height + attached.height

    rows = summary.documents + summary.comments + summary.updated
    if not (rows or summary.attached or mending):
        return
    authors = _authors(changes)
    with unfinished(store, "load"), ExitStack() as steps:
        with progress.step("Adding authors", len(authors), "authors") as advance:
            posts.add_authors(store, authors, advance)
        advance = steps.enter_context(progress.step("Loading", rows, "rows"))
        documents = (
            piece.join(replies, on="id", how="anti", maintain_order="left")
            for piece in changes.pieces("documents")
        )
        posts.create_documents(store, documents, advance)
        posts.create_comments(store, _new_comments(changes, replies, comments), advance)
        posts.edit_documents(store, changes.pieces("edited documents"), advance)
        posts.edit_comments(store, changes.pieces("edited comments"), advance)
        posts.attach_waiting(store, attached)
        posts.adopt_orphans(store, adopted)


def _authors(changes: Changes) -> pl.Series:
    named = [changes.scan(kind).select("author").unique().collect() for kind in ("documents", "comments")]
    for edits in (changes.pieces("edited documents"), changes.pieces("edited comments")):
        named += [piece.select("author").unique() for piece in edits]
    return pl.concat(named)["author"].drop_nulls().unique().sort()


def _new_comments(changes: Changes, replies: pl.DataFrame, comments: pl.DataFrame) -> Iterator[pl.DataFrame]:
    if replies.height:
        for piece in changes.pieces("documents"):
            yield as_comments(piece.join(replies, on="id", maintain_order="left"))
    for piece in changes.pieces("comments"):
        yield piece.join(comments, on="id", maintain_order="left")


def keep_rejects(rejects: Path, workspace: Path) -> Path:
    """Named by its content, so that no load overwrites another's and a repeated load adds none."""
    create_workspace(workspace)
    with rejects.open("rb") as file:
        name = hashlib.file_digest(file, "sha256").hexdigest()[:10]
    return Path(shutil.copyfile(rejects, private_folder(workspace / "rejects") / f"{name}.csv"))
