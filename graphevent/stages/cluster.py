"""Unclustered documents -> Clusters, a window at a time.

The plan of windows is stored before the first is written, so that a rerun cuts the rest at the same places.
"""

import json
from concurrent.futures import Executor, as_completed
from dataclasses import replace
from functools import partial
from typing import Any

from graphevent.core.embedding_files import OFF, MeaningChoice
from graphevent.core.tuning import MIN_MEANING_TEXTS
from graphevent.core.window import MIN_WINDOW_DOCUMENTS, cut_windows
from graphevent.errors import ModelError, NotReadyError
from graphevent.graph.connection import Row, Store
from graphevent.graph.frames import read_one
from graphevent.graph.permits import Permit
from graphevent.graph.schema import count_nodes
from graphevent.graph.state import read_note, read_state, unfinished, update_state
from graphevent.graph.windows import BEFORE_ALL, window_ends
from graphevent.progress import Progress
from graphevent.stages.cluster_window import WindowTask, cluster_window
from graphevent.stages.head_start import HeadStart
from graphevent.stages.methods import Chosen, model_in_file, model_in_graph, with_meaning
from graphevent.stages.outcomes import ClusterSummary
from graphevent.stages.repair import repair
from graphevent.stages.reset import NO_EVENTS, finish_reset
from graphevent.stages.revision import reopen_recent


def choose_model(
    store: Store | None,
    given: Chosen | None,
    meaning: MeaningChoice,
    progress: Progress,
    *,
    reset: bool = False,
) -> Chosen:
    """The model for `cluster`, with its embedding. What is not given is the graph's, or else ours.

    A reset goes back to the shipped model, but keeps the graph's choice of embedding.
    """
    note = store and read_note(store, "model")
    try:
        kept = model_in_graph(note) if note else None
    except ModelError:
        if not reset:
            raise
        kept = None
    return with_meaning(given or (None if reset else kept) or model_in_file(None), meaning, progress, kept)


def clustering_model(store: Store, given: Chosen | None, *, replacing_demo: bool = False) -> Chosen:
    """The given model, which must be the one that made any clusters; else the graph's, or the shipped one."""
    kept = read_note(store, "model")
    if not given:
        return model_in_graph(kept) if kept else model_in_file(None)
    state = read_state(store)
    if (
        not state.model
        or state.resetting
        or (state.demo and replacing_demo)
        or not count_nodes(store)["Cluster"]
    ):
        return given
    if given.fingerprint != state.model:
        raise ModelError(
            f"The clusters in the graph were made by another model ({state.model}, not "
            f"{given.fingerprint}). Drop --model to go on with that one, or start again with "
            "`graphevent cluster --reset --model MODEL`."
        )
    # The demo is photos, on which an embedding has no bearing.
    if given.embedding != (used := model_in_graph(kept).embedding) and not state.demo:
        raise ModelError(
            f"The clusters in the graph were made with --meaning {used.name if used else OFF}. Drop "
            "--meaning to go on with that, or start again with `graphevent cluster --reset --meaning ...`."
        )
    return given


def cluster(
    store: Store,
    given: Chosen | None,
    executor: Executor,
    progress: Progress,
    *,
    revise: bool = False,
    head_start: HeadStart | None = None,
) -> ClusterSummary:
    """Run under the caller's writer lock. A caller who merges next can have it `revise` recent events."""
    read_state(store).require_ready_for("cluster")
    model = clustering_model(store, given)
    finish_reset(store, progress)
    require_documents(store)
    if read_state(store).model == model.fingerprint and read_note(store, "model") != model.text:
        update_state(store, {"model": model.text})  # its embedding is in another place now
    # Photos and a few dozen posts need no embedding, so they are spared its download.
    if head_start:
        head_start.await_preparation()
    elif model.embedding and read_one(store, "read/has_posts", least=MIN_MEANING_TEXTS):
        model.embedding.prepare(progress)
    summary = ClusterSummary(repaired=repair(store, "cluster", progress))
    new = count_nodes(store)["Unclustered"]
    if revise:
        reopen_recent(store)
    before = count_nodes(store)
    if not before["Unclustered"] and "cluster" not in read_state(store).unfinished:
        return summary

    with (
        unfinished(store, "cluster"),
        progress.step("Clustering", before["Unclustered"], "documents") as advance,
    ):
        with summary.seconds.spent("reading"):
            plan = _plan(store, model, before, head_start)
        permits = Permit.issue(store, len(plan))
        tasks = [
            WindowTask(permit, model.method, *window) for permit, window in zip(permits, plan, strict=True)
        ]
        if head_start:
            tasks = [replace(task, found=partial(head_start.window, task.number)) for task in tasks]
        futures = {executor.submit(cluster_window, task): task for task in tasks}
        try:
            for future in as_completed(futures):
                seconds = future.result()
                summary.seconds.add(seconds)
                advance(futures[future].documents if seconds.computing else 0)
        finally:
            for future in futures:
                future.cancel()
        update_state(store, {"plan": None})
    summary.documents, summary.revised, summary.windows = new, before["Unclustered"] - new, len(plan)
    summary.clusters = count_nodes(store)["Cluster"] - before["Cluster"]
    return summary


def require_documents(store: Store) -> None:
    nodes = count_nodes(store)
    if nodes["Comment"] and not nodes["Document"]:
        raise NotReadyError(
            "Only reposts, likes or comments are loaded, without the posts that they point to, and events "
            "are made of posts. They are kept: load a file that has those posts too."
        )
    if not nodes["Document"]:
        raise NotReadyError("There are no documents to cluster. Start with `graphevent load FILE`.")


def _plan(store: Store, model: Chosen, nodes: Row, head_start: HeadStart | None) -> list[Any]:
    """Each window's part of its task. An interrupted plan holds unless the documents have changed."""
    holdings = [nodes["Document"], nodes["Comment"], model.fingerprint]
    stored = json.loads(read_note(store, "plan") or "{}")
    if stored.get("holdings") == holdings:
        return stored["windows"]
    sizes = [end - start for start, end in cut_windows(nodes["Unclustered"])]
    state = read_state(store)
    first = state.windows
    total = sum(sizes)
    windows: list[Any] = [(first, total, max(MIN_WINDOW_DOCUMENTS - total, 0), None)] if total else []
    if len(sizes) > 1 and model.method.windowed:
        marks = [BEFORE_ALL, *(head_start.window_ends(sizes) if head_start else window_ends(store, sizes))]
        windows = [(first + place, size, 0, marks[place : place + 2]) for place, size in enumerate(sizes)]
    notes = {"plan": json.dumps({"holdings": holdings, "windows": windows}), "model": model.text}
    # The model changes only where no cluster is left, and the last merge's choices go with the old one.
    outdated = {} if state.model == model.fingerprint else NO_EVENTS
    revised_at = total if total == nodes["Document"] else state.revised_at
    update_state(
        store, notes, **outdated, revised_at=revised_at, windows=first + len(windows), model=model.fingerprint
    )
    return windows
