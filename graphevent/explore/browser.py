"""Opening Neo4j Browser on an event. No address made here ever holds the password."""

from __future__ import annotations

import os
import sys
import webbrowser
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlencode, urlsplit
from zipfile import ZipFile

from graphevent.errors import NotFoundError
from graphevent.explore.library import NamedQuery, fill_in
from graphevent.explore.listing import EventFilter, list_events
from graphevent.explore.lookup import ask, find_event
from graphevent.graph.server.browser_setup import SETUP_PAGE, has_setup_page, saved_queries, style_sheet

if TYPE_CHECKING:
    from graphevent.graph.address import Address
    from graphevent.graph.connection import Store
    from graphevent.graph.server.local import LocalServer

_MOST_READ = 2_000
_HTTP_PORTS = {"http": 7474, "https": 7473}


@dataclass(frozen=True)
class BrowserLink:
    event: str
    name: str
    url: str
    query: str
    username: str
    # None on a server named by NEO4J_URI.
    password_file: str | None = None
    # Files to drop on Browser. None where `url` applies them.
    style_file: str | None = None
    queries_file: str | None = None
    opened: bool = False


def browser_link(store: Store, server: LocalServer | None, folder: Path, id: str | None) -> BrowserLink:
    chosen = list_events(store, EventFilter(), 1) if id is None else [find_event(store, id)]
    if not chosen:
        raise NotFoundError("There is no event to draw. Add documents with `graphevent run FILE`.")
    event, address = chosen[0], store.address
    ids = _example_ids(store, event["id"])
    query = NamedQuery.read("browser/draw_event").filled(ids).strip()
    link = BrowserLink(
        event["id"], event["name"], "", query, address.username, str(server.password_file) if server else None
    )
    if server and has_setup_page(server.home):
        # The set-up page fetches the query itself, which keeps the address short enough to copy.
        return replace(
            link, url=f"{server.browser_url}{SETUP_PAGE}?{urlencode(ids | {'bolt': server.state.bolt})}"
        )
    scheme, _, host = address.uri.partition("://")
    settings = {
        "connectURL": f"{scheme}://{quote(address.username, safe='')}@{host}",
        "cmd": "edit",
        "arg": query,
    }
    settings |= {"db": address.database} if address.database else {}
    url = (server.browser_url if server else _browser_of(address)) + "?" + urlencode(settings)
    style_file, queries_file = _write_files(folder, ids)
    return replace(link, url=url, style_file=style_file, queries_file=queries_file)


def _example_ids(store: Store, event: str) -> dict[str, str]:
    """Values for the saved queries' parameters, so that each runs as it stands."""
    (found,) = ask(store, "browser_examples", id=event, most=_MOST_READ)
    return {"event": event, "other_event": found["other_event"] or event, "author": found["author"] or ""}


def _browser_of(address: Address) -> str:
    """Bolt does not tell a client the server's HTTP port, so the usual one is assumed."""
    if named := os.environ.get("NEO4J_BROWSER_URL"):
        return named
    parts = urlsplit(address.uri)
    scheme, host = "https" if "+s" in parts.scheme else "http", parts.hostname or ""
    return f"{scheme}://{f'[{host}]' if ':' in host else host}:{_HTTP_PORTS[scheme]}/browser/"


def _write_files(folder: Path, ids: dict[str, str]) -> tuple[str, str]:
    style, queries = folder / "browser" / "graphevent.grass", folder / "browser" / "graphevent-queries.zip"
    style.parent.mkdir(parents=True, exist_ok=True)
    style.write_text(style_sheet(), encoding="utf-8")
    with ZipFile(queries, "w") as archive:
        for name, text in saved_queries().items():
            archive.writestr(f"graphevent/{name}.cypher", fill_in(text, ids))
    return str(style), str(queries)


def open_page(link: BrowserLink) -> BrowserLink:
    # With no display, Python would start a text browser in this terminal, which cannot run Neo4j's.
    displayed = sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return replace(link, opened=displayed and webbrowser.open(link.url))
