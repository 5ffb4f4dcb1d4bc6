"""Moving documents to other events, and naming events, all in one change."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import polars as pl

from graphevent.errors import NotFoundError, NotReadyError
from graphevent.graph.connection import Store, Transaction
from graphevent.graph.corrections import Correction
from graphevent.graph.events import taken_hashes
from graphevent.graph.frames import read_frame, read_one
from graphevent.graph.readiness import require_events, resolve_event
from graphevent.graph.state import read_state
from graphevent.progress import Progress
from graphevent.stages.corrections import Draft, checked_name
from graphevent.stages.ids import WINDOW_POSITIONS, cluster_ids
from graphevent.stages.regroup import finish_regroup
from graphevent.stages.repair import repair

_HOMES = {"id": pl.String, "cluster": pl.String, "documents": pl.Int64}


@dataclass(frozen=True)
class NewEvent:
    """Documents that are moved to the same label make one new event."""

    label: str = ""


Target = str | NewEvent


def move(
    store: Store, command: str, moves: Mapping[str, Target], names: Mapping[Target, str], progress: Progress
) -> dict[Target, str]:
    """Move each document to its target, and give targets these names. Returns the id of each target."""
    finish_regroup(store)
    require_events(store)
    names = {target: checked_name(name) for target, name in names.items()}
    groups = {
        target: f"new {target.label}" if isinstance(target, NewEvent) else resolve_event(store, target)[0]
        for target in dict.fromkeys([*moves.values(), *names])
    }
    wanted = pl.DataFrame(
        [(id.encode(errors="replace").decode(), groups[target]) for id, target in moves.items()],
        dict.fromkeys(("id", "group"), pl.String),
        orient="row",
    )
    parts = _in_clusters_of_their_own(store, wanted)
    repair(store, command, progress)

    existing = [group for target, group in groups.items() if isinstance(target, str)]
    draft = Draft(store, [*parts["cluster"], *existing])
    closed = set(draft.before.filter("detached")["event"])
    arriving = dict(parts.group_by("group", maintain_order=True).agg("cluster").iter_rows())
    for group, clusters in arriving.items():
        draft.take_out(pl.col("id").is_in(clusters) & (pl.col("event") != group), group)
    for group, clusters in arriving.items():
        is_open = group in existing and group not in closed
        moved = Correction("move" if is_open else "detach", moved=wanted.filter(group=group).height)
        draft.hold_together(pl.col("event") == group, group, moved)
        # Straight after their move, so that they are undone with it.
        sources = set(draft.before.filter(pl.col("id").is_in(clusters))["event"])
        for source in sorted(sources - closed - arriving.keys()):
            draft.keep_away(source)
    for target, name in names.items():
        draft.rename(groups[target], name)
    events = draft.commit(command)
    return {
        target: events[arriving[group][0]] if group in arriving else group for target, group in groups.items()
    }


def _in_clusters_of_their_own(store: Store, wanted: pl.DataFrame) -> pl.DataFrame:
    """Split off the documents that leave their cluster. Returns each `cluster` with its `group`."""
    homes = read_frame(store, "read/document_homes", _HOMES, "ids", wanted["id"].to_list())
    for id in wanted.join(homes, on="id", how="anti")["id"]:
        raise NotFoundError(
            f"There is no document {id!r}, so nothing was moved. A comment goes where its document goes."
        )
    state = read_state(store)
    if homes["cluster"].has_nulls() or read_one(
        store, "read/unmerged_ids", after=state.merged_through, limit=1
    ):
        raise NotReadyError("Some documents are in no event yet. Run `graphevent cluster`, then `merge`.")
    parts = (
        homes.join(wanted, on="id", maintain_order="left")
        .with_columns(is_emptied=pl.len().over("cluster") == pl.col("documents"))
        .group_by("cluster", "group", "is_emptied", maintain_order=True)
        .agg("id")
        .with_columns(keeps_cluster=pl.col("is_emptied") & pl.col("cluster").is_first_distinct())
    )
    split = parts.filter(~pl.col("keeps_cluster"))
    ids = pl.Series(
        cluster_ids(split["id"].list.first().to_list(), partial(taken_hashes, store)), dtype=pl.String
    )
    if split.height:
        first = state.windows * WINDOW_POSITIONS
        rows = split.select(
            "cluster", new=ids, position=first + pl.int_range(pl.len()), documents="id"
        ).rows()

        def write(transaction: Transaction) -> None:
            transaction.run("write/split_clusters", rows=rows)
            places = {"windows": state.windows + 1, "merged_through": first + len(rows) - 1}
            transaction.run("write/state", values=places)

        store.transact(write)
    return pl.concat(
        [parts.filter("keeps_cluster").select("cluster", "group"), split.select(cluster=ids, group="group")]
    )
