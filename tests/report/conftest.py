"""One report of the synthetic demo, with an event of awkward text added, and Chromium to open it."""

import shutil
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import polars as pl
import pytest

from graphevent.progress import SILENT
from graphevent.report.contents import Contents, read_contents
from graphevent.report.outcome import Reported
from graphevent.training.worlds import demo_world

MARKUP = '</script><!--<img src=x onerror="window.ran=1"> $title @name{safe}'


@dataclass(frozen=True)
class Written:
    path: Path
    reported: Reported
    contents: Contents
    events: pl.DataFrame
    # Of the whole graph, read by plain Cypher: event, id, author; and event, commenter, author, comments.
    documents: pl.DataFrame
    links: pl.DataFrame
    markup: str
    awkward: str  # the id of the event whose every text is `markup`


@pytest.fixture(scope="session")
def written(database, tmp_path_factory) -> Written:
    world = demo_world()
    awkward = pl.DataFrame(
        {
            "id": f"awkward{number}",
            "author": f"{MARKUP} {number}",
            "title": MARKUP,
            "description": MARKUP,
            "tags": ["<b>zanzibar</b>"],
            "url": url,
            "taken_at": datetime(2025, 9, 1, tzinfo=UTC) + timedelta(minutes=number),
            "latitude": -6.16,
            "longitude": 39.2,
        }
        for number, url in enumerate(
            ["javascript:window.ran=1", " JaVaScRiPt:window.ran=1//http://", "https://example.org/a"]
        )
    )
    columns = ["id", "author", "title", "tags", "taken_at", "uploaded_at", "latitude", "longitude"]
    path = tmp_path_factory.mktemp("report") / "report.html"
    with database.empty_workspace() as workspace:
        workspace.run(
            world.documents.select(columns),
            awkward,
            comments=world.comments.select(
                "id", "author", document="parent", text="Answer " + pl.col("id") + "."
            ),
        )
        members = "MATCH (e:Event)<-[:PART_OF]-()<-[:IN_CLUSTER]-(d)<-[:POSTED]-(a) "
        documents = pl.DataFrame(
            workspace._session.store.run_text(members + "RETURN e.id AS event, d.id AS id, a.id AS author")
        )
        links = workspace._session.store.run_text(
            members + "MATCH (d)<-[:ON]-()<-[:WROTE]-(c) WHERE c <> a "
            "RETURN e.id AS event, c.id AS commenter, a.id AS author, count(*) AS comments"
        )
        event = workspace.rename(documents.filter(id="awkward0")["event"].item(), MARKUP)
        reported = workspace.report(path, title=MARKUP)
        contents = read_contents(workspace._session.store, 10_000, SILENT)
        return Written(
            path, reported, contents, workspace.events(), documents, pl.DataFrame(links), MARKUP, event
        )


@pytest.fixture(scope="module")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def open_page(chromium):
    """Opens a file with the network off. Any request, script error or breach of policy fails the test."""
    troubles, pages = [], []

    def open_(path: Path, width: int = 1360, fragment: str = ""):
        page = chromium.new_page(
            viewport={"width": width, "height": 900}, offline=True, has_touch=width < 600
        )
        pages.append(page)
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda message: message.type == "error" and troubles.append(message.text))
        page.on("request", lambda sent: sent.url.startswith(path.as_uri()) or troubles.append(sent.url))
        page.goto(path.as_uri() + fragment)
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_
    for page in pages:
        page.close()
    assert troubles == []
