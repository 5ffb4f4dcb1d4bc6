"""The loop of `watch`: take a batch, store it, find its events, announce, and let others have their turn."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from threading import Event
from typing import Any

from graphevent.core.embedding_files import MeaningChoice
from graphevent.errors import BusyError, DatabaseError, GrapheventError, InputError
from graphevent.explore.announcements import Announcer
from graphevent.explore.lookup import Row
from graphevent.explore.targets import output_path
from graphevent.graph.connection import Store
from graphevent.graph.failures import DiskError, UnreachableError
from graphevent.graph.schema import count_nodes
from graphevent.graph.server.folder import create_workspace, private_folder
from graphevent.graph.state import read_note, read_state, update_state
from graphevent.graph.turns import WATCH, others_wait
from graphevent.progress import SILENT
from graphevent.readers import ReadOptions, Staged
from graphevent.readers.following.backlog import BACKLOGS
from graphevent.readers.following.folder import FolderFeed
from graphevent.readers.following.parts import Feed, Part
from graphevent.readers.following.pipe import PipeFeed, standard_input
from graphevent.readers.staging import check_options
from graphevent.scratch import scratch_folder
from graphevent.stages.cluster import choose_model, cluster, clustering_model
from graphevent.stages.demo import clear_demo
from graphevent.stages.executors import threads
from graphevent.stages.load import load
from graphevent.stages.load_summary import LoadSummary
from graphevent.stages.merge import last_choices, merge
from graphevent.stages.methods import Chosen, model_in_file
from graphevent.stages.outcomes import Watched
from graphevent.stages.repair import catch_up_levels
from graphevent.stages.warm_up import warming_up
from graphevent.stages.watch_load import BatchLoader
from graphevent.workspace.handing_over import check_page, report
from graphevent.workspace.session import Session

# Seconds. A batch costs much the same for one post as for a hundred, so a trickle is gathered for a while.
GATHERING = 3.0
_POLL = 0.2
# While input keeps coming and nobody waits, stories and developments are put off for so long.
LONGEST_TURN = 30.0
# The report is written at most so often, and takes at most a tenth of the time.
REPORT_EVERY = 10.0
# In a quiet time, the graph is asked so often whether another command has changed it.
_LOOK_EVERY = 2.0
# After a failure of the server.
_TRIES, _LONGEST_PAUSE = 8, 5.0
# Recent events are made again after so many new documents, or so many seconds.
_REVISE_AFTER = 500, 600.0
# Documents a second at which there is no time for that, and batches are large enough to do without.
_BUSY_RATE = 300
_NOTES_REMEMBERED = 5_000


@dataclass(frozen=True)
class Outlets:
    """Where the results go."""

    on_news: Callable[[Row], None]
    on_batch: Callable[[Watched], None]
    least_score: float
    report: str | os.PathLike[str] | None


def watch(
    session: Session,
    source: Any,
    options: ReadOptions,
    model: str | os.PathLike[str] | None,
    meaning: MeaningChoice,
    outlets: Outlets,
    stop: Event | None,
    once: bool,
) -> Watched:
    if outlets.report is not None:
        check_page(outlets.report)
    check_options(options)
    if not once:
        session.expect_long_work()
    progress, note, total = session.progress, _each_once(session.progress.note), Watched()
    given = None if model is None else model_in_file(model)

    def tell(news: Row) -> None:
        outlets.on_news(news)
        total.announced += 1

    with (
        _opened(source, session, options, note, once) as feed_for,
        warming_up(progress) as await_kernels,
        threads() as executor,
    ):
        create_workspace(session.folder)
        store = session.store
        if outlets.report is not None:
            output_path(store, outlets.report)
        chosen = clustering_model(store, choose_model(store, given, meaning, progress), replacing_demo=True)
        await_kernels()
        feed = feed_for(store)
        loader = BatchLoader(feed, options, session.folder, note)
        announcer = Announcer(outlets.least_score, tell)
        name = "standard input" if isinstance(feed, PipeFeed) else source
        progress.note(f"Reading {name}." if once else f"Watching {name}. Ctrl-C stops.")
        _Watcher(
            session, feed, loader, announcer, chosen, executor, stop or Event(), outlets, total, note
        ).run()
    return total


@contextmanager
def _opened(
    source: Any, session: Session, options: ReadOptions, note: Callable[[str], None], once: bool
) -> Iterator[Callable[[Store], Feed]]:
    """Check the source and begin to read a pipe, which need not wait for the server."""
    if source == "-" or hasattr(source, "read"):
        stream = standard_input() if source == "-" else source
        create_workspace(session.folder)
        with PipeFeed(stream, private_folder(session.folder / BACKLOGS), options) as feed:
            yield lambda store: feed
        return
    folder = Path(source).expanduser()
    if not folder.is_dir():
        fix = "Name the folder that it lies in" if folder.exists() else "Make it, or check the path"
        raise InputError(f"{folder} is not a folder. {fix}; `watch -` reads standard input.")
    yield lambda store: FolderFeed(folder, store, options.mapping, note, once)


def _each_once(note: Callable[[str], None]) -> Callable[[str], None]:
    said: dict[str, None] = {}

    def note_once(text: str) -> None:
        if text not in said:
            note(text)
        said.pop(text, None)
        said[text] = None
        if len(said) > _NOTES_REMEMBERED:
            del said[next(iter(said))]

    return note_once


@dataclass
class _Watcher:
    session: Session
    feed: Feed
    loader: BatchLoader
    announcer: Announcer
    model: Chosen
    executor: Executor
    stop: Event
    outlets: Outlets
    total: Watched
    note: Callable[[str], None]

    # After a start or a failure, work may be half done, and any event may be unannounced.
    _is_unsure: bool = True
    _changed: set[str] = field(default_factory=set)
    _unrevised: int = 0
    _revised_at: float = 0.0
    _taken_at: float = 0.0
    _gathered_for: float = float("inf")
    _report_at: float = 0.0
    _is_reported: bool = False
    # The graph that the report shows, as `_version` tells it from others.
    _reported: object = None

    def run(self) -> None:
        failures = 0
        while True:
            try:
                parts = self._take()
                if parts or self._is_unsure:
                    self._turn(parts)
                if self.feed.has_ended or time.monotonic() >= self._report_at:
                    self._report()
                if self.feed.has_ended:
                    return
                failures = 0
                time.sleep(0 if parts else _POLL / 4 if self.stop.is_set() else _POLL)
            except DatabaseError as error:
                # A server that is going down or coming up can say all sorts of things, but not for long.
                is_passing = isinstance(error, UnreachableError | BusyError) or failures < _TRIES
                if not is_passing or isinstance(error, DiskError) or (self.stop.is_set() and failures):
                    raise
                if not failures:
                    self.session.progress.note(f"Waiting to go on. {str(error).partition('. ')[0]}.")
                # The next turn starts a private server again.
                self._is_unsure, failures = True, failures + 1
                self.stop.wait(min(failures / 2, _LONGEST_PAUSE))

    def _take(self) -> list[Part]:
        if self.stop.is_set():
            self.feed.end()
        now = time.monotonic()
        if now < self._taken_at + GATHERING and not self.stop.is_set() and self.feed.is_open:
            return []
        if parts := self.feed.take():
            self._gathered_for, self._taken_at = now - self._taken_at, now
        return parts

    def _turn(self, parts: list[Part]) -> None:
        with self.session.writing(WATCH, create=True) as store:
            deadline = time.monotonic() + LONGEST_TURN
            if parts and isinstance(self.feed, PipeFeed):
                # A `forget` may have blanked some of these lines while we waited for the lock.
                parts = self.feed.take()
            try:
                self._batch(store, parts)
                while time.monotonic() < deadline and not others_wait(store) and (parts := self._take()):
                    self._batch(store, parts)
            except InputError:
                self._end_turn(store)
                raise
            self._end_turn(store)
        self._is_unsure = False

    def _end_turn(self, store: Store) -> None:
        if read_state(store).levels_due:
            catch_up_levels(store, SILENT)
            self.announcer.developments(store, self._changed)
            self._is_reported = False
        self._changed.clear()

    def _batch(self, store: Store, parts: list[Part]) -> None:
        began = time.monotonic()
        if parts:
            clear_demo(store, self.session.progress)
        self._prepare(store, has_input=bool(parts))
        counts = self.loader.load(store, parts)
        self.total.add(counts)
        announced = self.total.announced
        if count_nodes(store)["Document"] and not read_state(store).demo:
            self._changed |= (changed := self._find_events(store, counts.documents))
            if self._is_unsure:
                self._changed |= (changed := set(self.announcer.standing(store)))
            self.announcer.events(store, changed)
        self._is_unsure = False
        if counts.rows:
            self.total.seconds += (seconds := time.monotonic() - began)
            self.outlets.on_batch(
                replace(counts, announced=self.total.announced - announced, seconds=seconds)
            )

    def _prepare(self, store: Store, *, has_input: bool) -> None:
        state = read_state(store)
        changes: dict[str, Any] = {} if state.levels_due else {"levels_due": True}
        if state.watched_from is None:
            changes["watched_from"] = state.addition + 1
        # So that `digest` tells of the day, and not of the last seconds.
        if has_input and state.watched_day != (today := date.today().isoformat()):
            changes |= {"addition": state.addition + 1, "watched_day": today}
        if changes:
            update_state(store, **changes)
        if "load" in state.unfinished and not has_input:
            # Even a load of nothing places what an interrupted one has left waiting.
            with scratch_folder() as folder:
                load(store, Staged([], [], [], None), folder, ReadOptions(), LoadSummary(), SILENT)

    def _find_events(self, store: Store, new: int) -> set[str]:
        self._unrevised += new
        after_documents, after_seconds = _REVISE_AFTER
        is_due = self._unrevised >= min(after_documents, count_nodes(store)["Document"] / 4)
        is_due |= time.monotonic() >= self._revised_at + after_seconds
        is_busy = new >= _BUSY_RATE * self._gathered_for
        if revise := is_due and not is_busy:
            self._unrevised, self._revised_at = 0, time.monotonic()
        # Only a first batch may have to fetch the embedding, which is worth showing.
        progress = self.session.progress if self._is_unsure else SILENT
        model = None if read_state(store).model and not self._is_unsure else self.model
        cluster(store, model, self.executor, progress, revise=revise)
        merged = merge(
            store, *last_choices(store), self.executor, progress, revise=False, levels=False, hurried=is_busy
        )
        return {*merged.new, *merged.grew, *merged.split, *merged.joined.values()}

    def _report(self) -> None:
        if not self.outlets.report:
            return
        began, store = time.monotonic(), self.session.store
        version = _version(store)
        if self._is_reported and version == self._reported:
            self._report_at = began + _LOOK_EVERY
            return
        if self._reported is None and not count_nodes(store)["Event"]:
            return
        try:
            report(self.session, self.outlets.report)
            self._is_reported, self._reported = True, version
        except UnreachableError:
            raise
        except GrapheventError as error:
            self.note(f"The report is not up to date. {error}")
        self._report_at = began + max(REPORT_EVERY, 10 * (time.monotonic() - began))


def _version(store: Store) -> object:
    """Differs once another command has added, corrected or forgotten something."""
    return read_state(store).revision, count_nodes(store), read_note(store, "corrections")
