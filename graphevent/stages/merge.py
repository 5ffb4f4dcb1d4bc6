"""Clusters -> Events, in batches of bounded size.

The first merge and the thousandth are the same loop: take the next clusters that are in no event, and those
with late comments; fetch the events near them; merge; write what changed.
"""

import json
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import polars as pl

from graphevent.core.comment_links import NO_LINKS
from graphevent.core.merging.settings import MergeSettings
from graphevent.errors import NotReadyError
from graphevent.graph.batches import side_by_side
from graphevent.graph.connection import Store
from graphevent.graph.events import delete_by_id
from graphevent.graph.frames import read_one
from graphevent.graph.links import comment_links
from graphevent.graph.schema import (
    count_nodes,
    create_event_indexes,
    create_search_index,
    finish_search_index,
)
from graphevent.graph.state import read_note, read_state, unfinished, update_state
from graphevent.graph.status import graph_counts
from graphevent.progress import Progress
from graphevent.stages.cluster import cluster
from graphevent.stages.deciding import BATCH_CLUSTERS, decide
from graphevent.stages.head_start import HeadStart
from graphevent.stages.levels import first_levels, update_levels, write_first_levels
from graphevent.stages.merge_context import read_batch
from graphevent.stages.methods import Chosen, Method, merging_model, model_in_graph
from graphevent.stages.outcomes import MergeSummary
from graphevent.stages.regroup import Regrouped, regroup
from graphevent.stages.repair import repair
from graphevent.stages.reset import empty_events
from graphevent.stages.revision import reopen_recent


def last_choices(store: Store) -> tuple[Chosen | None, MergeSettings]:
    """The model and the settings of the last merge."""
    settings = read_state(store).merge_settings
    if not settings:
        return None, MergeSettings()
    return model_in_graph(read_note(store, "merge_model")), MergeSettings(**json.loads(settings))


def merge(
    store: Store,
    given: Chosen | None,
    settings: MergeSettings,
    executor: Executor,
    progress: Progress,
    head_start: HeadStart | None = None,
    *,
    revise: bool = True,
    levels: bool = True,
    hurried: bool = False,
) -> MergeSummary:
    """Run under the caller's writer lock. With no model given, use the one that made the clusters.

    A caller who has left it to `cluster` to `revise` recent events says no. One who puts off the `levels`
    has recorded that they are due. One who is `hurried` has new clusters compared with fewer old ones.
    """
    _require_clusters(store)
    model = merging_model(given, model_in_graph(read_note(store, "model")))
    repair(store, "merge", progress)
    summary = MergeSummary()
    choices: dict[str, Any] = {
        "merge_model": model.fingerprint,
        "merge_settings": json.dumps(asdict(settings)),
    }
    state = read_state(store)
    is_rebuild = replace(state, **choices) != state
    if revise and (state.revising or (graph_counts(store)["unmerged"] and not is_rebuild)):
        reopen_recent(store)
        if read_state(store).revising:
            cluster(store, None, executor, progress)
    if unclustered := count_nodes(store)["Unclustered"]:
        progress.note(f"Left out until `graphevent cluster` has run: {unclustered:,} documents.")
    if is_rebuild:
        if state.merged_through is not None:
            summary.rebuilt = True
            progress.note("The model or the settings differ from the last merge's: rebuilding all events.")
        empty_events(store, progress)
        update_state(store, {"merge_model": model.text}, **choices, merged_through=-1)
    if count_nodes(store)["Cluster"] > BATCH_CLUSTERS:
        head_start = None
    with unfinished(store, "merge"):
        with progress.step("Merging", graph_counts(store)["unmerged"], "clusters") as advance:
            batches = _Batches(
                store, model.method, settings, executor, progress, summary, head_start, hurried
            )
            while (placed := batches.merge_next()) is not None:
                advance(placed)
        # An event is still empty if its documents were forgotten while a revision was interrupted.
        delete_by_id(store, store.read("read/reopened")[0]["emptied"], [])
        state = read_state(store)
        if head_start:
            _write_first_levels(store, head_start, batches.last, progress)
        else:
            create_event_indexes(store)
            if levels and (state.rewriting or state.levels_due):
                update_levels(store, progress)
        update_state(store, rewriting=None, revising=None, levels_due=state.levels_due and not levels)
    # So that the first search is quick, and a stop does not undo the work.
    finish_search_index(store, progress)
    summary.events = count_nodes(store)["Event"]
    return summary


def _write_first_levels(store: Store, head_start: HeadStart, merged: Regrouped, progress: Progress) -> None:
    levels, _ = side_by_side(
        lambda: first_levels(head_start.in_events(merged.members), merged.described),
        partial(create_event_indexes, store.for_threads()),
    )
    write_first_levels(store, levels, head_start.nodes, progress)


def _require_clusters(store: Store) -> None:
    state, nodes = read_state(store), count_nodes(store)
    state.require_ready_for("revise" if state.revising else "merge")
    if not state.model:
        first = "cluster" if nodes["Document"] else "load FILE"
        raise NotReadyError(f"There are no clusters to merge. Run `graphevent {first}` first.")


class _Batches:
    def __init__(
        self,
        store: Store,
        method: Method,
        settings: MergeSettings,
        executor: Executor,
        progress: Progress,
        summary: MergeSummary,
        head_start: HeadStart | None,
        hurried: bool,
    ) -> None:
        self.head_start, self.hurried = head_start, hurried
        self.store, self.method, self.settings = store, method, settings
        self.executor, self.progress, self.summary = executor, progress, summary

    def merge_next(self) -> int | None:
        """Merge one batch. Returns how many clusters got their first event, or None if nothing was left."""
        store, seconds = self.store, self.summary.seconds
        with seconds.spent("reading"):
            state, nodes = read_state(store), count_nodes(store)
            through = state.merged_through
            assert through is not None
            new = read_one(store, "read/unmerged_ids", after=through, limit=BATCH_CLUSTERS)
            late = (
                read_one(store, "read/late_ids", through=through, limit=BATCH_CLUSTERS)
                if nodes["Late"]
                else []
            )
            reopened = store.read("read/reopened")[0]["clusters"] if state.revising else []
            old = sorted({*late, *reopened})
            fresh = old + new
            if not fresh:
                return None
            if self.head_start:
                before = self.head_start.members()
                links = comment_links(store, new) if nodes["Comment"] else NO_LINKS
            else:
                before, links = read_batch(store, old, new, through, hurried=self.hurried)
        # The server has little to do from here on, so it builds the index now.
        create_search_index(store)
        with seconds.spent("computing"):
            after = self.head_start.decided() if self.head_start else None
            if after is None:
                after = decide(self.method, self.settings, before, fresh, links, self._map)
            earlier = before["event"].gather(after["oldest"])
            is_changed = (
                before["event"].is_null() | before["event"].ne_missing(earlier) | after["id"].is_in(reopened)
            )
            changed = after["event"].filter(is_changed)
            touched = after["event"].is_in(changed.implode())
            before, after = before.filter(touched), after.filter(touched)
        self.last = regroup(
            store,
            "merge",
            before,
            after,
            late=fresh if nodes["Late"] else None,
            progress=self.progress,
            seconds=seconds,
            merged_through=max([through, *after["position"]]),
            rewriting="merge",
        )
        self.summary.clusters += len(new)
        _record(self.summary, self.last)
        return len(new)

    def _map(self, function: Callable[..., Any], *arguments: Iterable[Any]) -> list[Any]:
        began = time.perf_counter()
        results = list(self.executor.map(function, *arguments))
        self.summary.seconds_in_tasks += time.perf_counter() - began
        return results


def _record(summary: MergeSummary, regrouped: Regrouped) -> None:
    """Add one batch's changes. An event that an earlier batch of the same merge made is still just new."""
    absorbed, new = regrouped.naming.absorbed, set(summary.new)
    sizes = regrouped.members.group_by(name="event").agg(now=pl.sum("documents"))
    events = regrouped.naming.events.join(sizes, on="name")

    def among(earlier: list[str], chosen: pl.Expr) -> set[str]:
        return {*earlier, *events.filter(chosen)["name"]} - set(absorbed)

    joined = summary.joined | {old: now for old, now in absorbed.items() if old not in new}
    summary.joined = {old: absorbed.get(now, now) for old, now in sorted(joined.items())}
    summary.new = sorted(among(summary.new, pl.col("documents").is_null()))
    summary.grew = sorted(among(summary.grew, pl.col("now") > pl.col("documents")) - new)
    summary.split = sorted(among(summary.split, pl.col("now") < pl.col("documents")))
