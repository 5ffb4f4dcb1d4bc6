"""Staged rows -> the graph.

Everything is decided before the first write, and each write is whole in itself: authors, documents,
comments on their final documents, the earlier posts that these now place, and last the notices. So a load
that is killed leaves a sound graph, in which its rerun finds some rows already there and writes the rest.
"""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from graphevent.graph import posts
from graphevent.graph.connection import Store
from graphevent.graph.events import hand_over
from graphevent.graph.inputs import COUNTS, remember_counts, remember_inputs
from graphevent.graph.people import changed_authors, identify, people_in, with_author_ids
from graphevent.graph.schema import count_nodes
from graphevent.graph.server.folder import create_workspace, private_folder
from graphevent.graph.state import read_state, update_state
from graphevent.graph.status import graph_counts
from graphevent.progress import Progress
from graphevent.readers import ReadOptions, Staged
from graphevent.stages.deleted_posts import DeletedPosts
from graphevent.stages.load_matching import KINDS, Changes, Kind, as_comments, match
from graphevent.stages.load_notices import Notices
from graphevent.stages.load_summary import Dissolved, LoadSummary
from graphevent.stages.load_threads import place_posts
from graphevent.stages.partial_loads import begin_load, finish_load
from graphevent.stages.repair import repair

_MOVED = pl.col("document") != pl.col("id")


def load(
    store: Store,
    staged: Staged,
    folder: Path,
    options: ReadOptions,
    summary: LoadSummary,
    progress: Progress,
    created: list[pl.DataFrame] | None = None,
) -> None:
    """Write under the caller's writer lock, and correct the summary's counts by what the graph held.

    Frames of the new documents' `id` and `node` are added to `created`.
    """
    nodes, state = count_nodes(store), read_state(store)
    stored = store if nodes["Document"] or nodes["Comment"] else None
    mending = "load" in state.unfinished
    with progress.step("Comparing with the graph", summary.documents + summary.comments, "rows") as advance:
        deleted = DeletedPosts(store, watching=options.watching)
        changes = match(stored, staged, folder, options, advance, deleted.leave_out)
        placed = place_posts(stored, changes, mending=mending)
        notices = Notices.read(store, staged)
        table_platforms = sorted({*state.table_platforms, *changes.table_platforms(placed)})
        people, authors = find_people(stored, changes, placed, table_platforms)
    _count(summary, changes, placed)

    remember_inputs(store, staged.files)
    remember_counts(
        store,
        {
            f"{report.rows} {report.checksum:x}": [getattr(report, name) for name in COUNTS]
            for report in staged.reports
            if report.format not in ("skipped", "labels") and not report.is_partial
        },
    )
    rows = summary.documents + summary.comments + summary.updated
    writes = bool(rows or summary.attached or authors.height or staged.notices or mending)
    if writes:
        names = [report.source for report in staged.reports if report.format != "skipped"]
        planned = (changes.scan(kind).select("id").collect().to_series() for kind in KINDS)
        # A watch counts its additions itself.
        is_addition = bool(summary.documents + summary.comments) and not options.watching
        begin_load(
            store,
            names,
            chain(planned, [notices.keys]),
            state.addition + (is_addition and _all_is_merged(store)),
        )
        if table_platforms != list(state.table_platforms):
            update_state(store, table_platforms=table_platforms)
        with progress.step("Adding authors", authors.height, "authors") as advance:
            posts.write_authors(store, authors, advance)
        summary.dissolved = _write_posts(store, changes, placed, people, rows, progress, created)
        summary.removed, summary.marked_private = notices.apply(store)
        was_deleting = state.rewriting == "load" or (staged.notices and (mending or state.partial_loads))
        if (summary.removed or was_deleting) and not state.resetting:
            # Their words must leave the names of events at once.
            repair(store, "load", progress)
    brought = (pl.read_parquet(piece, glob=False)["id"] for piece in staged.documents + staged.comments)
    summary.partial_loads = finish_load(store, chain(brought, [notices.keys]), began=writes)


def _all_is_merged(store: Store) -> bool:
    counts = graph_counts(store)
    pending = ("unclustered", "unmerged", "late_comments", "unfinished")
    return bool(counts["events"]) and not any(counts[name] for name in pending)


def _count(summary: LoadSummary, changes: Changes, placed: pl.DataFrame) -> None:
    replies, comments = placed.filter(_MOVED, role="reply"), placed.filter(role="comment")
    summary.documents = changes.counts["documents"] - replies.height
    summary.comments = comments.height + replies.height
    summary.updated = changes.counts["edited documents"] + changes.counts["edited comments"]
    summary.unchanged = changes.unchanged
    summary.deleted += changes.deleted
    summary.orphans = placed.filter(~_MOVED, role="reply").height
    summary.waiting = comments["document"].null_count()
    summary.attached = placed.filter(_MOVED, pl.col("role").is_in(["orphan", "waiting"])).height


def find_people(
    store: Store | None, changes: Changes, placed: pl.DataFrame, table_platforms: list[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Everyone in the input with their Author's id, and the authors that are new or have changed."""
    on = placed.filter(role="comment").lazy().select("id", "on_platform", is_comment=True)
    wanted = people_in(
        changes.accounts()
        .join(on, on=["id", "is_comment"], how="left")
        .with_columns(platform=pl.coalesce("platform", "on_platform"))
    )
    known = (
        posts.known_authors(store, wanted["account"].unique()) if store else pl.DataFrame([], posts.AUTHOR)
    )
    people = identify(wanted, known, table_platforms)
    return people, changed_authors(people, known)


def _write_posts(
    store: Store,
    changes: Changes,
    placed: pl.DataFrame,
    people: pl.DataFrame,
    rows: int,
    progress: Progress,
    created: list[pl.DataFrame] | None,
) -> list[Dissolved]:
    replies = placed.filter(_MOVED, role="reply").select("id", "document")
    comments = placed.filter(role="comment").select("id", "document", "on_platform")

    def named(pieces: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        return (with_author_ids(piece, people) for piece in pieces)

    def joined(kind: Kind, other: pl.DataFrame, how: Any = "inner") -> Iterator[pl.DataFrame]:
        return named(
            piece.join(other, on="id", how=how, maintain_order="left") for piece in changes.pieces(kind)
        )

    with progress.step("Loading", rows, "rows") as advance:
        posts.create_documents(
            store, joined("documents", replies, "anti"), read_state(store).addition, advance, created
        )
        if replies.height:
            posts.create_comments(store, map(as_comments, joined("documents", replies)), advance)
        posts.create_comments(store, joined("comments", comments), advance)
        posts.edit_documents(store, named(changes.pieces("edited documents")), advance)
        posts.edit_comments(store, named(changes.pieces("edited comments")), advance)
        posts.attach_waiting(store, placed.filter(pl.col("document").is_not_null(), role="waiting"))
        adopted = placed.filter(_MOVED, role="orphan").select("id", "document")
        dissolved = hand_over(store, adopted.rows())
        posts.adopt_orphans(store, adopted)
    return [Dissolved(**event) for event in dissolved]


def keep_rejects(rejects: Path, workspace: Path) -> Path:
    """Named by its content, so that no load overwrites another's and a repeated load adds none."""
    create_workspace(workspace)
    with rejects.open("rb") as file:
        name = hashlib.file_digest(file, "sha256").hexdigest()[:10]
    return Path(shutil.copyfile(rejects, private_folder(workspace / "rejects") / f"{name}.csv"))
