"""The public API: each verb's arguments and manual. The code that does its work is imported when called."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any, Self

from graphevent.core.merging.settings import DEFAULT_ROUNDS, MergeSettings
from graphevent.errors import InputError
from graphevent.explore.details import EVENT_TABLES, author_details, event_details
from graphevent.explore.listing import EventFilter, When, Where, list_events
from graphevent.explore.lookup import Row, find_events
from graphevent.explore.own_cypher import run_cypher
from graphevent.explore.search import MATCH_COLUMNS, search_events
from graphevent.explore.timeline import list_stories, read_timeline
from graphevent.graph.address import Address
from graphevent.progress import SILENT, Progress
from graphevent.readers.options import Input, ReadOptions
from graphevent.report.outcome import DEFAULT_EVENTS, Reported
from graphevent.stages.load_summary import LoadSummary
from graphevent.stages.outcomes import (
    STANDING_OUT,
    ClusterSummary,
    Confirm,
    Forgotten,
    MergeSummary,
    RunSummary,
    TrainSummary,
    Watched,
)
from graphevent.summaries.kinds import EVENT_SCORE
from graphevent.workspace import database, handing_over, running
from graphevent.workspace.handing_over import Sharing
from graphevent.workspace.methods import trainer_for
from graphevent.workspace.session import Session, scratch_session
from graphevent.workspace.status import Status

if TYPE_CHECKING:
    from threading import Event

    import polars as pl

    from graphevent.core.embedding_files import MeaningChoice
    from graphevent.explore.browser import BrowserLink
    from graphevent.explore.export import Exported
    from graphevent.stages.correcting import Corrected
    from graphevent.stages.methods import Chosen

ModelFile = str | os.PathLike[str] | None


def listed(inputs: Input | Sequence[Input] | None) -> list[Input]:
    if inputs is None:
        return []
    return (
        [item for nested in inputs for item in listed(nested)]
        if isinstance(inputs, list | tuple)
        else [inputs]
    )


def _names(given: str | Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _given(model: ModelFile) -> Chosen | None:
    if model is None:
        return None
    from graphevent.stages.methods import model_in_file

    return model_in_file(model)


class Workspace:
    """A collection of posts and the events found in it, kept in Neo4j.

    `folder` defaults to GRAPHEVENT_WORKSPACE, then ./graphevent-workspace, and holds a private server
    that starts when first needed. With NEO4J_URI set, or an `address` given, that server is used instead.
    A `scheduler` is a Dask scheduler's address, a `distributed.Client` or an Executor; else threads.

    Example:
        with Workspace("my-collection") as workspace:
            workspace.load("photos.csv", comments="comments.csv")
            print(workspace.status().documents)
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        address: Address | None = None,
        progress: Progress = SILENT,
    ) -> None:
        self._session = Session(folder, address=address, progress=progress)
        self.folder, self.progress = self._session.folder, progress

    def __enter__(self) -> Self:
        """Inside a `with` block the private server never stops for being idle."""
        self._session.hold()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        remote = self._session.remote
        return f"Workspace({remote.uri if remote else str(self.folder)!r})"

    def close(self) -> None:
        """Close the connection. The server stays up for the next command."""
        self._session.close()

    def load(
        self,
        *sources: Input | Sequence[Input],
        comments: Input | Sequence[Input] | None = None,
        labels: Input | None = None,
        format: str | None = None,
        mapping: Mapping[str, str] | None = None,
        prefix: str = "",
        timezone: str | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        include_private: bool = False,
        dry_run: bool = False,
        abandon: bool = False,
    ) -> LoadSummary:
        """Add files, folders, or pandas or polars frames to the graph. Loading them again changes nothing.

        All input is checked before anything is written. `mapping` gives the column for a field that is not
        found by its name; `prefix` goes before every id; `dry_run` only reads, and needs no database.
        `abandon` stops the reminders of interrupted loads that will not be run again.

        Example:
            summary = workspace.load("photos.csv", comments="comments.csv", mapping={"author": "who"})
            print(summary.documents, summary.rejected)
        """
        options = ReadOptions(
            listed(comments),
            labels,
            format,
            mapping or {},
            prefix,
            timezone,
            date_order,
            encoding,
            include_private,
        )
        if abandon and not dry_run:
            running.abandon(self._session, options)
        if abandon and not listed(sources) and not options.comments:
            return LoadSummary()
        return running.load(self._session, listed(sources), options, dry_run=dry_run)

    def cluster(
        self,
        *,
        model: ModelFile = None,
        meaning: MeaningChoice = None,
        reset: bool = False,
        confirm: Confirm | None = None,
        scheduler: Any = None,
    ) -> ClusterSummary:
        """Put the documents that are in no cluster into new clusters. Earlier clusters stay as they are.

        `meaning` is an embedding on Hugging Face, a folder that holds one, or "off". The graph remembers its
        model and embedding, and refuses others. `reset` first deletes all clusters and events, but no
        corrections; `confirm` is told how many, and may raise to keep them.

        Example:
            workspace.cluster(model="my-model.json", reset=True)
        """
        from graphevent.stages.cluster import choose_model, cluster
        from graphevent.stages.executors import executor_for
        from graphevent.stages.reset import begin_reset

        given = _given(model)
        with self._session.writing("cluster") as store, executor_for(scheduler) as executor:
            chosen = choose_model(store, given, meaning, self.progress, reset=reset)
            if reset:
                begin_reset(store, confirm, chosen.text)
            return cluster(store, chosen, executor, self.progress)

    def merge(
        self,
        *,
        model: ModelFile = None,
        strategy: str = "fcfs-theta",
        theta: float | None = None,
        rounds: int = DEFAULT_ROUNDS,
        scheduler: Any = None,
    ) -> MergeSummary:
        """Put each cluster in an event. The last merge's settings extend the events; others rebuild them.

        The model defaults to the one that made the clusters, and `theta`, the last round's θ, to the model's.

        Example:
            summary = workspace.merge(theta=0.9)
            print(summary.new, summary.grew, summary.joined)
        """
        from graphevent.stages.executors import executor_for
        from graphevent.stages.merge import merge

        settings, given = MergeSettings(strategy, theta, rounds), _given(model)
        with self._session.writing("merge") as store, executor_for(scheduler) as executor:
            return merge(store, given, settings, executor, self.progress)

    def run(
        self,
        *sources: Input | Sequence[Input],
        model: ModelFile = None,
        meaning: MeaningChoice = None,
        scheduler: Any = None,
        on_load: Callable[[LoadSummary], None] | None = None,
        comments: Input | Sequence[Input] | None = None,
        labels: Input | None = None,
        format: str | None = None,
        mapping: Mapping[str, str] | None = None,
        prefix: str = "",
        timezone: str | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        include_private: bool = False,
    ) -> RunSummary:
        """`load`, `cluster` and `merge`, which keeps its last settings. The arguments are theirs.

        `on_load` is given the load's summary before clustering begins.

        Example:
            summary = workspace.run("monday.csv", comments="comments.csv")
            print(len(summary.merge.new), "new events")
        """
        options = ReadOptions(
            listed(comments),
            labels,
            format,
            mapping or {},
            prefix,
            timezone,
            date_order,
            encoding,
            include_private,
        )
        return running.run(self._session, listed(sources), options, model, meaning, scheduler, on_load)

    def watch(
        self,
        source: str | os.PathLike[str] | IO[Any],
        on_news: Callable[[Row], None] = lambda news: None,
        *,
        report: str | os.PathLike[str] | None = None,
        min_score: float = STANDING_OUT,
        once: bool = False,
        stop: Event | None = None,
        on_batch: Callable[[Watched], None] = lambda batch: None,
        model: ModelFile = None,
        meaning: MeaningChoice = None,
        mapping: Mapping[str, str] | None = None,
        **options: Any,
    ) -> Watched:
        """Load what comes into a folder, an open file or "-", standard input, and keep the events up to date.

        `on_news` is given an event, as a row of `digest`, when it first stands out and when it develops;
        `on_batch`, the counts of each batch that is stored. It returns at the end of the input, when `stop`
        is set, or with `once` when the folder has been read. `options` are those of `load`.

        Example:
            workspace.watch("incoming", lambda news: print(news["change"], news["name"]), once=True)
        """
        from graphevent.workspace.watching import Outlets, watch

        outlets = Outlets(on_news, on_batch, min_score, report)
        reading = ReadOptions(**options, mapping=mapping or {}, watching=True)
        return watch(self._session, source, reading, model, meaning, outlets, stop, once)

    @contextmanager
    def demo(self) -> Iterator[tuple[Self, RunSummary]]:
        """Run on a small synthetic collection, and yield the workspace that holds it, with the summary.

        That is this one if it is empty, where the demo stays until the first `load`; else a temporary one.

        Example:
            with workspace.demo() as (place, summary):
                print(place.events(limit=5))
        """
        with running.demo(self._session) as (session, summary):
            place = self if session is self._session else self._with(session)
            yield place, summary

    def evaluate(self) -> dict[str, Any]:
        """Score the clusters and the events against the labels: nmi, bcubed, precision, recall and count.

        Example:
            print(workspace.evaluate()["events"]["bcubed"])
        """
        from graphevent.stages.labelled import evaluate

        return evaluate(self._session.store)

    def train(self, out: str | os.PathLike[str], *, method: str = "graphevent") -> TrainSummary:
        """Learn similarity and merging from the labelled documents, into a model file.

        Example:
            workspace.train("my-model.json")
        """
        from graphevent.explore.targets import output_path
        from graphevent.stages.labelled import train

        return train(
            self._session.store,
            output_path(self._session.store, out),
            method,
            trainer_for(method),
            self.progress,
        )

    def events(
        self,
        limit: int | None = None,
        *,
        since: When | None = None,
        until: When | None = None,
        near: Where | None = None,
        km: float | None = None,
        author: str | None = None,
        kind: str | None = None,
        min_documents: int | None = None,
        max_documents: int | None = None,
        min_authors: int | None = None,
        max_authors: int | None = None,
        sort: str = "score",
    ) -> pl.DataFrame:
        """The events, best first. `near` is a town or (latitude, longitude); `until` is inclusive.

        With `sort="size"` the largest come first. With "time" the best `limit` are put in order of time.

        Example:
            workspace.events(10, since="2012", near="Lyon", min_authors=3)
        """
        from graphevent.explore.tables import event_frame

        sizes = min_documents, max_documents, min_authors, max_authors
        with self._session.reading() as store:
            return event_frame(
                list_events(store, EventFilter(since, until, near, km, author, kind, *sizes), limit, sort)
            )

    def digest(
        self, limit: int | None = None, *, since: When | None = None, min_score: float = EVENT_SCORE
    ) -> pl.DataFrame:
        """The events that the last addition changed, or that have posts from `since` on, best first.

        With a `min_score` of 0, topics, albums and minor groups are listed too.

        Example:
            workspace.digest(10).select("name", "change", "added", "developments")
        """
        import polars as pl

        from graphevent.explore.digest import digest
        from graphevent.explore.tables import event_frame

        with self._session.reading() as store:
            rows = digest(store, since, limit, min_score)
        return event_frame(rows, change=pl.String, added=pl.Int64, developments=pl.List(pl.String))

    def event(self, id: str) -> Row:
        """One event's properties, with frames of its timeline, people, posts, replies and links."""
        from graphevent.explore.tables import with_frames

        with self._session.reading() as store:
            return with_frames(event_details(store, id), *EVENT_TABLES)

    def author(self, id: str, limit: int | None = 20) -> Row:
        """An author, by id or handle: their counts, with frames of their `events` and `companions`."""
        from graphevent.explore.tables import with_frames

        with self._session.reading() as store:
            return with_frames(author_details(store, id, limit), "events", "companions")

    def search(self, text: str, limit: int | None = 20) -> pl.DataFrame:
        """The events in which a document, a comment or the event's own description has all the words.

        A domain, such as bbc.co.uk, also finds the posts that link to it.
        """
        from graphevent.explore.tables import event_frame

        with self._session.reading() as store:
            rows = search_events(store, text, limit, self.progress)
        return event_frame(rows, **MATCH_COLUMNS)

    def explain(self, id: str, other: str | None = None) -> Row:
        """Why a document is in its cluster, how an event was merged, or why two ids are together or apart.

        Example:
            print(workspace.explain("photo-17", "photo-42")["reasons"])
        """
        from graphevent.explore.explain import explain

        with self._session.reading() as store:
            return explain(store, id, other)

    def queries(self) -> pl.DataFrame:
        """The named queries, with their descriptions and parameters."""
        from graphevent.explore.library import describe_library
        from graphevent.explore.tables import frame_of

        return frame_of(describe_library())

    def query(
        self,
        name: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        *,
        cypher: str | None = None,
        write: bool = False,
    ) -> pl.DataFrame:
        """Run a named query, or your own `cypher`, which can change the graph only with `write`.

        Example:
            workspace.query("co_attendees", {"author": "ana", "limit": 5})
            workspace.query(cypher="MATCH (e:Event) RETURN e.kind AS kind, count(*) AS events")
        """
        from graphevent.explore.library import named_query
        from graphevent.explore.tables import frame_of

        rows = self.query_rows(name, parameters, cypher=cypher, write=write)
        return frame_of(rows, named_query(name).columns if name else ())

    def query_rows(
        self,
        name: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        *,
        cypher: str | None = None,
        write: bool = False,
    ) -> list[Row]:
        """As `query`, but plain rows, in which a column may mix types."""
        from graphevent.explore.library import named_query

        if cypher is not None and name is None:
            if write:
                with self._session.writing("query --write") as store:
                    return run_cypher(store, cypher, parameters or {}, write=True)
            return run_cypher(self._session.store, cypher, parameters or {}, write=False)
        if name is None or cypher is not None:
            raise InputError("Give either the name of a query, or --cypher TEXT.")
        if write:
            raise InputError("Named queries only read. Drop --write.")
        query = named_query(name)
        with self._session.reading() as store:
            return query.run(store, parameters or {})

    def query_text(self, name: str, parameters: Mapping[str, Any] | None = None) -> str:
        """A named query's Cypher, with the `parameters` written into it, to paste into Browser."""
        from graphevent.explore.library import named_query

        query = named_query(name)
        if not parameters:
            return query.text
        with self._session.reading() as store:
            return query.filled(query.values(store, parameters))

    def documents(self, only: str | Sequence[str] | None = None) -> pl.DataFrame:
        """All documents with their events, or `only` those of some events. Private ones are marked.

        The rows are sorted by id, not as they were loaded, so join them to your own frame on `id`.
        `EventFinder` labels a frame in its own order.
        """
        from graphevent.explore.tables import all_documents

        with self._session.reading() as store:
            return all_documents(store, None if only is None else find_events(store, _names(only)))

    def browse(self, event: str | None = None, *, open: bool = True) -> BrowserLink:
        """Open Neo4j Browser with a query that draws an event, by default the best."""
        from graphevent.explore.browser import browser_link, open_page

        with self._session.reading() as store:
            link = browser_link(store, self._session.server, self.folder, event)
        return open_page(link) if open else link

    def stories(self, limit: int | None = None) -> pl.DataFrame:
        """The stories, best first: each is two or more events of one affair.

        Example:
            workspace.stories(5).select("id", "name", "event_ids")
        """
        import polars as pl

        from graphevent.explore.levels import STORY_ROWS

        with self._session.reading_levels() as store:
            return pl.DataFrame(list_stories(store, limit), STORY_ROWS)

    def timeline(
        self,
        id: str,
        limit: int | None = None,
        *,
        out: str | os.PathLike[str] | None = None,
        timezone: str = "UTC",
        pseudonymise: bool = False,
        keep: str | Sequence[str] = (),
        include_private: bool = False,
    ) -> pl.DataFrame:
        """The main developments of an event or a story, in order of time: by default 40, or 20 in a figure.

        With `out` they are drawn as an SVG figure, to which the other options apply.

        Example:
            workspace.timeline("e3f9a1c2b4d5e").select("start", "headline", "documents")
            workspace.timeline("e3f9a1c2b4d5e", 12, out="figure.svg", timezone="Europe/Paris")
        """
        import polars as pl

        from graphevent.explore.levels import DEVELOPMENT_ROWS

        if out is not None:
            sharing = Sharing(pseudonymise, _names(keep), include_private)
            return handing_over.draw_figure(self._session, id, limit, out, timezone, sharing)
        if pseudonymise or keep:
            raise InputError("--pseudonymise applies to a figure. Add --out FILE.svg.")
        with self._session.reading_levels() as store:
            return pl.DataFrame(read_timeline(store, id, limit)[1], DEVELOPMENT_ROWS)

    def join(self, one: str, other: str, *more: str) -> str:
        """Make events one, whatever later merges predict. Returns the id that stays.

        That is the oldest, but a lone post's gives way to a larger event's.

        Example:
            workspace.join("e3f9a1c2b4d5e", "e77b0c9d1e2f3")
        """
        from graphevent.stages.corrections import join

        with self._session.writing("join") as store:
            return join(store, [one, other, *more])

    def detach(self, cluster: str) -> str:
        """Make a cluster an event of its own, which only `join` changes. Returns that event's id.

        Example:
            workspace.detach("c77b0c9d1e2f3")
        """
        from graphevent.stages.corrections import detach

        with self._session.writing("detach") as store:
            return detach(store, cluster)

    def rename(self, event: str, name: str) -> str:
        """Give an event a name that later merges keep; an empty one undoes this. Returns the event's id.

        Example:
            workspace.rename("e3f9a1c2b4d5e", "Harbour festival")
        """
        from graphevent.stages.corrections import rename

        with self._session.writing("rename") as store:
            return rename(store, event, name)

    def move(self, *documents: str | Sequence[str], to: str) -> str:
        """Move documents to the event `to`, or to one of their own if that is "new". Returns the event's id.

        Example:
            workspace.move("photo-17", "photo-18", to="new")
        """
        from graphevent.stages.moving import NewEvent, move

        target = NewEvent() if to == "new" else to
        ids = [id for given in documents for id in _names(given)]
        if not ids:
            raise InputError("Name at least one document to move.")
        with self._session.writing("move") as store:
            return move(store, "move", dict.fromkeys(map(str, ids), target), {}, self.progress)[target]

    def correct(
        self, file: str | os.PathLike[str], *, encoding: str | None = None, confirm: Confirm | None = None
    ) -> Corrected:
        """Apply the `event_id` and `event_name` cells that were edited in an export, all or none.

        `confirm` is told what will change, and may raise to prevent it.

        Example:
            print(workspace.correct("review.xlsx").moved)
        """
        from graphevent.readers.edits import read_edited
        from graphevent.stages.correcting import correct

        cells = read_edited(file, encoding)
        with self._session.writing("correct") as store:
            return correct(store, cells, confirm, self.progress)

    def mute(
        self,
        *,
        word: str | Sequence[str] = (),
        author: str | Sequence[str] = (),
        event: str | Sequence[str] = (),
        undo: bool = False,
    ) -> list[str]:
        """Keep events out of the rankings, now and later. Returns those that leave, or with `undo` come back.

        A `word` mutes events with it in their name or keywords, and an `author` those that are mostly theirs.

        Example:
            workspace.mute(word="nowplaying", author=["weatherbot", "jobsbot"])
        """
        from graphevent.graph.corrections import Correction
        from graphevent.stages.muting import mute

        given: dict[Any, Any] = {"mute_word": word, "mute_author": author, "mute_event": event}
        asked = [Correction(kind, name) for kind, names in given.items() for name in _names(names)]
        if not asked:
            raise InputError("Say what to mute, with --word TEXT, --author ID or --event ID.")
        with self._session.writing("mute") as store:
            return mute(store, asked, undo=undo)

    def corrections(self) -> pl.DataFrame:
        """The corrections, oldest first: number, kind, name, documents, events and in_force.

        Example:
            print(workspace.corrections())
        """
        from graphevent.stages.undoing import list_corrections

        return list_corrections(self._session.store)

    def undo(self, number: int) -> list[str]:
        """Take back one correction, by its number in `corrections`. Returns the events that this leaves.

        Example:
            workspace.undo(3)
        """
        from graphevent.stages.undoing import undo

        with self._session.writing("undo") as store:
            return undo(store, number, self.progress)

    def forget(
        self,
        *,
        author: str | Sequence[str] = (),
        document: str | Sequence[str] = (),
        comment: str | Sequence[str] = (),
        private: bool = False,
        confirm: Confirm | None = None,
    ) -> Forgotten:
        """Delete authors or posts, the comments on them, and all that clusters and events took from them.

        `private` stands for all posts that are marked so. `confirm` is told how much will go,
        and may raise to keep it. The workspace's files are then wiped, which restarts its server; the files
        of a server named by NEO4J_URI or `address` are not.

        Example:
            workspace.forget(author="ana")
        """
        from graphevent.workspace.forgetting import forget

        asked = {"authors": _names(author), "documents": _names(document), "comments": _names(comment)}
        return forget(self._session, asked, private, confirm)

    def export(
        self,
        file: str | os.PathLike[str],
        *,
        events: bool = False,
        comments: bool = False,
        only: str | Sequence[str] | None = None,
        kind: str | None = None,
        columns: str | Sequence[str] | None = None,
        pseudonymise: bool = False,
        keep: str | Sequence[str] = (),
        include_private: bool = False,
    ) -> Exported:
        """Write the documents, `events` or `comments` as .csv, .xlsx, .parquet, .geojson, .graphml or .gexf.

        `only` and `kind` say which events to keep. An existing file is replaced only by a whole export.
        With `pseudonymise`, `keep` has public names, such as a company's, that stay as words in text.

        Example:
            workspace.export("shared.csv", kind="event", columns=["event_id", "author"], pseudonymise=True)
        """
        from graphevent.explore.export import Request

        if events and comments:
            raise InputError("A file holds the --events or the --comments. Export each to its own.")
        table = "events" if events else "comments" if comments else "documents"
        if isinstance(columns, str):
            columns = columns.replace(",", " ").split()
        request = Request(table, kind, columns, include_private, pseudonymise)
        wanted = None if only is None else _names(only)
        return handing_over.export(self._session, file, request, wanted, _names(keep))

    def methods(self) -> dict[str, Any]:
        """How the events were found: `text`, a paragraph for a paper, and the facts that it states.

        Example:
            print(workspace.methods()["text"])
        """
        from graphevent.explore.methods import methods

        with self._session.reading() as store:
            return methods(store)

    def report(
        self,
        file: str | os.PathLike[str],
        *,
        title: str | None = None,
        limit: int = DEFAULT_EVENTS,
        timezone: str = "UTC",
        digest: bool = False,
        since: When | None = None,
        pseudonymise: bool = False,
        keep: str | Sequence[str] = (),
        include_private: bool = False,
    ) -> Reported:
        """Write the best `limit` events as one web page, under 10 MB, that works offline.

        With `digest` it opens on what the last addition changed, and with `since` on what came from then on.

        Example:
            written = workspace.report("lyon.html", title="Lyon in photographs", timezone="Europe/Paris")
            print(written.events, written.documents_left_out)
        """
        sharing = Sharing(pseudonymise, _names(keep), include_private)
        return handing_over.report(
            self._session, file, title, limit, timezone, digest, since, sharing, self.progress
        )

    def experiment(
        self,
        *sources: Input | Sequence[Input],
        comments: Input | Sequence[Input] | None = None,
        test: Input | Sequence[Input] | None = None,
        test_comments: Input | Sequence[Input] | None = None,
        test_labels: Input | None = None,
        out: str | os.PathLike[str] | None = None,
        **options: Any,
    ) -> dict[str, Any]:
        """Rerun both papers on a labelled collection, beside our default. The workspace is not touched.

        Returns the content of results.json; with `out`, also writes it there with the tables, the figures and
        the page. `test` is a second collection, used only for testing. `options` are those of `load`.

        Example:
            results = workspace.experiment("photos.csv", comments="comments.csv", out="results")
            print(results["test"]["CLASS-LR"]["bcubed"], results["test"]["graphevent"]["bcubed"])
        """
        from graphevent.papers.rerun import rerun

        reading = ReadOptions(listed(comments), **options)
        testing = replace(reading, comments=listed(test_comments), labels=test_labels)
        return rerun(listed(sources), reading, listed(test), testing, out, self.progress)

    def status(self) -> Status:
        """Say where the database is, what it holds and what is left to do. Starts and creates nothing."""
        return database.status(self._session)

    def db_start(self) -> Status:
        """Start the private server, making the workspace if need be, and keep it up until `db_stop`."""
        if self._session.server:
            self._session.server.start(self.progress, pin=True)
        return self.status()

    def db_stop(self) -> bool:
        """Stop the private server, and say whether it was running. The folder can then be moved or copied."""
        return database.stop(self._session)

    def _with(self, session: Session) -> Self:
        other = copy(self)
        other._session, other.folder = session, session.folder
        return other

    @contextmanager
    def _scratch(self) -> Iterator[Self]:
        with scratch_session(self.progress) as session:
            yield self._with(session)
