"""The verbs that read the result, from `events` to `browse`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any

from graphevent.errors import InputError
from graphevent.explore.details import EVENT_TABLES, author_details, event_details
from graphevent.explore.listing import EventFilter, When, Where, list_events
from graphevent.explore.lookup import Row, find_event
from graphevent.explore.own_cypher import run_cypher
from graphevent.explore.search import MATCH_COLUMNS, search_events
from graphevent.workspace.base import WorkspaceBase

if TYPE_CHECKING:
    import polars as pl

    from graphevent.explore.browser import BrowserLink
    from graphevent.graph.connection import Store


class ExploreVerbs(WorkspaceBase):
    @contextmanager
    def reading(self) -> Iterator[Store]:
        """The connection, for reading the events. Raises NotReadyError unless they are whole throughout."""
        from graphevent.graph.readiness import whole_events

        with whole_events(store := self.store):
            yield store

    def reading_levels(self) -> AbstractContextManager[Store]:
        """As `reading`, for stories and developments too, which a migrated graph is first given."""
        from graphevent.graph.readiness import require_events

        if require_events(self.store).outdated:
            from graphevent.stages.repair import repair

            with self.writing("merge") as store:
                repair(store, "merge", self.progress)
        return self.reading()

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
        with self.reading() as store:
            return event_frame(
                list_events(store, EventFilter(since, until, near, km, author, kind, *sizes), limit, sort)
            )

    def digest(self, limit: int | None = None, *, since: When | None = None) -> pl.DataFrame:
        """The events that the last addition changed, or that have posts from `since` on, best first.

        Example:
            workspace.digest(10).select("name", "change", "added", "developments")
        """
        import polars as pl

        from graphevent.explore.digest import digest
        from graphevent.explore.tables import event_frame

        with self.reading() as store:
            rows = digest(store, since, limit)
        return event_frame(rows, change=pl.String, added=pl.Int64, developments=pl.List(pl.String))

    def event(self, id: str) -> Row:
        """One event's properties, with frames of its timeline, people, posts, replies and links."""
        from graphevent.explore.tables import with_frames

        with self.reading() as store:
            return with_frames(event_details(store, id), *EVENT_TABLES)

    def author(self, id: str, limit: int | None = 20) -> Row:
        """An author, by id or handle: their counts, with frames of their `events` and `companions`."""
        from graphevent.explore.tables import with_frames

        with self.reading() as store:
            return with_frames(author_details(store, id, limit), "events", "companions")

    def search(self, text: str, limit: int | None = 20) -> pl.DataFrame:
        """The events in which a document, a comment or the event's own description has all the words.

        A domain, such as bbc.co.uk, also finds the posts that link to it.
        """
        from graphevent.explore.tables import event_frame

        with self.reading() as store:
            rows = search_events(store, text, limit, self.progress)
        return event_frame(rows, **MATCH_COLUMNS)

    def explain(self, id: str, other: str | None = None) -> Row:
        """Why a document is in its cluster, how an event was merged, or why two ids are together or apart.

        Example:
            print(workspace.explain("photo-17", "photo-42")["reasons"])
        """
        from graphevent.explore.explain import explain

        with self.reading() as store:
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
                with self.writing("query --write") as store:
                    return run_cypher(store, cypher, parameters or {}, write=True)
            return run_cypher(self.store, cypher, parameters or {}, write=False)
        if name is None or cypher is not None:
            raise InputError("Give either the name of a query, or --cypher TEXT.")
        if write:
            raise InputError("Named queries only read. Drop --write.")
        query = named_query(name)
        with self.reading() as store:
            return query.run(store, parameters or {})

    def query_text(self, name: str, parameters: Mapping[str, Any] | None = None) -> str:
        """A named query's Cypher, with the `parameters` written into it, to paste into Browser."""
        from graphevent.explore.library import named_query

        query = named_query(name)
        if not parameters:
            return query.text
        with self.reading() as store:
            return query.filled(query.values(store, parameters))

    def documents(self, only: str | Sequence[str] | None = None) -> pl.DataFrame:
        """All documents with their events, or `only` those of some events. Private ones are marked.

        The rows are sorted by id, not as they were loaded, so join them to your own frame on `id`.
        `EventFinder` labels a frame in its own order.
        """
        from graphevent.explore.tables import all_documents

        events = self._event_ids(only)
        with self.reading() as store:
            return all_documents(store, events)

    def browse(self, event: str | None = None, *, open: bool = True) -> BrowserLink:
        """Open Neo4j Browser with a query that draws an event, by default the best."""
        from graphevent.explore.browser import browser_link, open_page

        with self.reading() as store:
            link = browser_link(store, self.server, self.folder, event)
        return open_page(link) if open else link

    def _event_ids(self, ids: str | Sequence[str] | None) -> list[str] | None:
        if ids is None:
            return None
        with self.reading() as store:
            return sorted({find_event(store, id)["id"] for id in ([ids] if isinstance(ids, str) else ids)})
