"""Clusters -> Events, in batches of bounded size.

The first merge and the thousandth are the same loop: take the next clusters that are in no event, and those
with late comments; fetch the events near them; merge; write what changed.
"""

import json
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import polars as pl

from graphevent.core.comment_links import CommentLinks
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.profiles import unpack
from graphevent.errors import NotReadyError
from graphevent.graph.connection import Store
from graphevent.graph.frames import read_one
from graphevent.graph.schema import count_nodes, create_search_index, finish_search_index
from graphevent.graph.state import read_note, read_state, unfinished, update_state
from graphevent.graph.status import graph_counts
from graphevent.progress import Progress
from graphevent.stages.membership import settle
from graphevent.stages.merge_context import read_batch
from graphevent.stages.methods import Chosen, Method, merging_model, model_in_graph
from graphevent.stages.outcomes import MergeSummary
from graphevent.stages.regroup import regroup
from graphevent.stages.repair import repair
from graphevent.stages.reset import delete_events

BATCH_CLUSTERS = 200_000


def last_choices(store: Store) -> tuple[Chosen | None, MergeSettings]:
    """The model and the settings of the last merge."""
    settings = read_state(store).merge_settings
    if not settings:
        return None, MergeSettings()
    return model_in_graph(read_note(store, "merge_model")), MergeSettings(**json.loads(settings))


def merge(
    store: Store, given: Chosen | None, settings: MergeSettings, executor: Executor, progress: Progress
) -> MergeSummary:
    """Run under the caller's writer lock. With no model given, use the one that made the clusters."""
    _require_clusters(store, progress)
    model = merging_model(given, model_in_graph(read_note(store, "model")))
    repair(store, "merge", progress)
    summary = MergeSummary()
    choices: dict[str, Any] = {
        "merge_model": model.fingerprint,
        "merge_settings": json.dumps(asdict(settings)),
    }
    state = read_state(store)
    if replace(state, **choices) != state:
        if state.merged_through is not None:
            summary.rebuilt = True
            progress.note("The model or the settings differ from the last merge's: rebuilding all events.")
        delete_events(store, progress)
        update_state(store, {"merge_model": model.text}, **choices, merged_through=-1)
    with unfinished(store, "merge"):
        with progress.step("Merging", graph_counts(store)["unmerged"], "clusters") as advance:
            batches = _Batches(store, model.method, settings, executor, progress, summary)
            while (placed := batches.merge_next()) is not None:
                advance(placed)
        update_state(store, rewriting=None)
    # So that the first search is quick, and a stop does not undo the work.
    finish_search_index(store, progress)
    summary.events = count_nodes(store)["Event"]
    return summary


def _require_clusters(store: Store, progress: Progress) -> None:
    state, nodes = read_state(store), count_nodes(store)
    state.require_ready_for("merge")
    if not state.model:
        first = "cluster" if nodes["Document"] else "load FILE"
        raise NotReadyError(f"There are no clusters to merge. Run `graphevent {first}` first.")
    if nodes["Unclustered"]:
        progress.note(f"Left out until `graphevent cluster` has run: {nodes['Unclustered']:,} documents.")


class _Batches:
    def __init__(
        self,
        store: Store,
        method: Method,
        settings: MergeSettings,
        executor: Executor,
        progress: Progress,
        summary: MergeSummary,
    ) -> None:
        self.store, self.method, self.settings = store, method, settings
        self.executor, self.progress, self.summary = executor, progress, summary

    def merge_next(self) -> int | None:
        """Merge one batch. Returns how many clusters got their first event, or None if nothing was left."""
        store, seconds = self.store, self.summary.seconds
        with seconds.spent("reading"):
            through, nodes = read_state(store).merged_through, count_nodes(store)
            assert through is not None
            new = read_one(store, "read/unmerged_ids", after=through, limit=BATCH_CLUSTERS)
            late = (
                read_one(store, "read/late_ids", through=through, limit=BATCH_CLUSTERS)
                if nodes["Late"]
                else []
            )
            fresh = late + new
            if not fresh:
                return None
            before, links = read_batch(store, late, new, through)
        # The server has little to do from here on, so it builds the index now.
        create_search_index(store)
        with seconds.spent("computing"):
            after = self._decide(before, fresh, links)
            changed = after["event"].filter(before["event"].ne_missing(after["event"]))
            touched = after["event"].is_in(changed.implode())
            before, after = before.filter(touched), after.filter(touched)
        regroup(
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
        _record(self.summary, before["event"], after["event"])
        return len(new)

    def _decide(self, members: pl.DataFrame, fresh: list[str], links: CommentLinks) -> pl.DataFrame:
        merged = self.method.merge(
            members["id"],
            unpack(members["profile"].to_list()),
            links,
            self.settings,
            oldest=_existing_groups(members),
            fresh=members["id"].is_in(fresh).to_numpy(),
            frozen=members["detached"].fill_null(False).to_numpy(),
            mapper=self._map,
        )
        evidence = merged.evidence.rename({"cluster": "id"})
        decided = members.with_columns(event=members["id"].gather(merged.oldest)).update(evidence, on="id")
        return settle(decided.sort("position"))

    def _map(self, function: Callable[..., Any], *arguments: Iterable[Any]) -> list[Any]:
        began = time.perf_counter()
        results = list(self.executor.map(function, *arguments))
        self.summary.seconds_in_tasks += time.perf_counter() - began
        return results


def _existing_groups(members: pl.DataFrame) -> np.ndarray:
    """For each cluster, the oldest one that an event or a `join` already ties it to."""
    event = pl.coalesce("event", "id")
    joined_event = pl.when(pl.col("joined").is_not_null()).then(event.first().over("joined"))
    groups = members.select(group=pl.coalesce(joined_event, event)).with_row_index()
    return groups.select(pl.min("index").over("group")).to_series().to_numpy().astype(np.int64)


def _record(summary: MergeSummary, before: pl.Series, after: pl.Series) -> None:
    """Add one batch's changes. An event that an earlier batch of the same merge made is still just new."""
    summary.clusters += before.null_count()
    earlier, new = set(before.drop_nulls()), set(summary.new)
    absorbed = {old: now for old, now in zip(before, after, strict=True) if old and old != now}
    joined = summary.joined | {old: now for old, now in absorbed.items() if old not in new}
    summary.joined = {old: absorbed.get(now, now) for old, now in sorted(joined.items())}
    summary.new = sorted((new - set(absorbed)) | (set(after) - earlier))
    summary.grew = sorted((set(summary.grew) | (set(after) & earlier)) - new - set(absorbed))
