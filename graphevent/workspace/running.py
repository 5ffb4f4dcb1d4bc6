"""`load`, `run` and `demo`: the order of their steps, and which of them go side by side."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphevent.core.embedding_files import MeaningChoice
from graphevent.errors import InputError
from graphevent.graph.server.folder import is_workspace
from graphevent.progress import Progress
from graphevent.readers import Input, ReadOptions, Staged
from graphevent.scratch import scratch_folder
from graphevent.stages.load_summary import LoadSummary
from graphevent.stages.outcomes import RunSummary
from graphevent.workspace.session import Session, scratch_session

if TYPE_CHECKING:
    from graphevent.graph.connection import Store
    from graphevent.stages.head_start import HeadStart
    from graphevent.stages.methods import Chosen


def load(session: Session, sources: list[Input], options: ReadOptions, *, dry_run: bool) -> LoadSummary:
    _require_input(sources, options)
    with scratch_folder() as folder:
        with ExitStack() if dry_run else session.starting():
            from graphevent.readers import stage
            from graphevent.stages.demo import clear_demo
            from graphevent.stages.load import load

            staged = stage(sources, folder, options, session.progress)
        summary = LoadSummary.of(staged, dry_run=dry_run)
        if not dry_run:
            with session.writing("load", create=True, rows=summary.documents + summary.comments) as store:
                clear_demo(store, session.progress)
                load(store, staged, folder, options, summary, session.progress)
        _keep_rejects(staged, summary, session.folder)
    return summary


def abandon(session: Session, options: ReadOptions) -> None:
    from graphevent.stages.load import load
    from graphevent.stages.partial_loads import abandon_loads

    with session.writing("load") as store, scratch_folder() as folder:
        # Even a load of nothing places what an interrupted one has left waiting.
        load(store, Staged([], [], [], None), folder, options, LoadSummary(), session.progress)
        abandon_loads(store)


def run(
    session: Session,
    sources: list[Input],
    options: ReadOptions,
    model: str | os.PathLike[str] | None,
    meaning: MeaningChoice,
    scheduler: Any,
    on_load: Callable[[LoadSummary], None] | None,
) -> RunSummary:
    _require_input(sources, options)
    progress, is_new = session.progress, bool(session.server) and not is_workspace(session.folder)
    with ExitStack() as held:
        # The imports take most of a second, which the server spends on starting.
        with session.starting():
            from graphevent.stages.warm_up import warming_up

            await_kernels = held.enter_context(warming_up(progress))
            from graphevent.graph.schema import count_nodes
            from graphevent.graph.state import read_state
            from graphevent.readers import stage
            from graphevent.stages.cluster import choose_model, clustering_model
            from graphevent.stages.demo import clear_demo
            from graphevent.stages.executors import executor_for
            from graphevent.stages.head_start import fits_in_memory, head_start, is_blank
            from graphevent.stages.load import load
            from graphevent.stages.methods import model_in_file

            folder = held.enter_context(scratch_folder())
            executor = held.enter_context(executor_for(scheduler))
            # A model or an embedding that does not fit is refused before anything is loaded.
            existing = None if is_new else session.store
            given = choose_model(existing, None if model is None else model_in_file(model), meaning, progress)
            if existing:
                clustering_model(existing, given, replacing_demo=True)
            staged = stage(sources, folder, options, progress)

        early = None
        is_first = not existing or read_state(existing).demo or is_blank(existing)
        if is_first and scheduler is None and fits_in_memory(staged):
            early = held.enter_context(head_start(given, executor))
            early.begin(staged, folder / "head start", options.prefix, await_kernels, progress)
        loaded = LoadSummary.of(staged, dry_run=False)
        with session.writing("run", create=True, rows=loaded.documents + loaded.comments) as store:
            clear_demo(store, progress)
            if early and not is_blank(store):
                early = None
            load(store, staged, folder, options, loaded, progress, early.created if early else None)
            _keep_rejects(staged, loaded, session.folder)
            if on_load:
                on_load(loaded)
            if loaded.private and not count_nodes(store)["Document"]:
                raise InputError(
                    "No post here is public. --include-private loads private posts, but never messages."
                )
            if not early:
                await_kernels()
            return _find_events(store, loaded, given, executor, progress, early)


@contextmanager
def demo(session: Session) -> Iterator[tuple[Session, RunSummary]]:
    """Yields the session that holds the demo, which is a temporary one unless this workspace is empty."""
    from graphevent.stages.executors import threads
    from graphevent.stages.warm_up import warming_up

    progress = session.progress
    with ExitStack() as held:
        await_kernels = held.enter_context(warming_up(progress))
        from graphevent.stages.demo import claim_for_demo, load_demo
        from graphevent.training.worlds import as_tables, demo_world

        with ExitStack() as locks, threads() as executor:
            store = locks.enter_context(session.writing("demo", create=True))
            if not claim_for_demo(store):
                locks.close()
                progress.note("This workspace holds your data, so the demo runs in a temporary one.")
                session = held.enter_context(scratch_session(progress))
                store = locks.enter_context(session.writing("demo", create=True))
            loaded = load_demo(store, *as_tables(demo_world()), progress)
            await_kernels()
            summary = _find_events(store, loaded, None, executor, progress)
        yield session, summary


def _find_events(
    store: "Store",
    loaded: LoadSummary,
    given: "Chosen | None",
    executor: Executor,
    progress: Progress,
    head_start: "HeadStart | None" = None,
) -> RunSummary:
    from graphevent.stages.cluster import cluster
    from graphevent.stages.merge import last_choices, merge

    clustered = cluster(store, given, executor, progress, revise=True, head_start=head_start)
    merged = merge(store, *last_choices(store), executor, progress, head_start, revise=False)
    return RunSummary(loaded, clustered, merged)


def _require_input(sources: list[Input], options: ReadOptions) -> None:
    if not sources and not options.comments:
        raise InputError("There is nothing to load. Name a file or a folder, or comments with --comments.")


def _keep_rejects(staged: Staged, summary: LoadSummary, workspace: Path) -> None:
    from graphevent.stages.load import keep_rejects

    if staged.rejects and (not summary.dry_run or is_workspace(workspace)):
        summary.rejects = os.fspath(keep_rejects(staged.rejects, workspace))
