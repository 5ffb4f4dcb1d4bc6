"""The real Neo4j Browser, in Chromium."""

import re
import shutil
import webbrowser
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from zipfile import ZipFile

import pytest

from graphevent import Workspace
from graphevent.explore.library import queries_in
from graphevent.graph.address import Address
from tests.explore.sample import handle

pytestmark = pytest.mark.usefixtures("explored")


def drawn_nodes(workspace, query):
    """The ids of the nodes in the query's paths."""

    def ids(value):
        if isinstance(value, list):
            return {id for item in value for id in ids(item)}
        return {node["id"] for node in value["nodes"]}

    return ids([list(row.values()) for row in workspace.query_rows(cypher=query)])


def test_the_query_draws_clusters_authors_and_comments_between_them(explored, sample):
    drawn = drawn_nodes(explored, explored.browse("e002", open=False).query)
    comments = [comment for comment in sample.comments if comment["id"] in drawn]
    assert {"e000", "c000", "c001", "c002"} <= drawn
    assert len(comments) == 2
    assert all({comment["author"], comment["document"]} <= drawn for comment in comments)
    assert {comment["author"] for comment in comments} <= sample.attendees("e000")
    author = queries_in("browser")["draw_author"].filled({"author": "ana", "limit": 99})
    assert {row["event"] for row in sample.posts(author="ana")} <= drawn_nodes(explored, author)


def test_an_event_without_authors_or_comments_is_still_drawn(explored):
    made = (
        "(:Document {id: 'lone', arrival: 0})-[:IN_CLUSTER]->(:Cluster {id: 'cf', position: 0, profile: ''})"
        "-[:PART_OF]->(:Event {id: 'ef', documents: 1, score: 0})"
    )
    explored.query(cypher=f"CREATE {made}", write=True)
    drawn = drawn_nodes(explored, explored.browse("ef", open=False).query)
    explored.query(cypher=f"MATCH path = {made} DETACH DELETE path", write=True)
    assert drawn == {"lone", "cf", "ef"}


def test_the_password_is_in_no_address_and_no_output(explored, cli, monkeypatch):
    opened = []
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(webbrowser, "open", lambda url: opened.append(url) or True)
    outcome = cli("browse")
    assert f"Opened {opened[0]}" in outcome.out
    assert "Sign in as" in outcome.out
    assert (explored._session.store.address.password or "?!") not in outcome.out + outcome.err + cli(
        "browse", "--json"
    ).out


def test_another_server_gets_files_to_drop(explored, tmp_path):
    own = explored._session.store.address
    with Workspace(tmp_path, address=Address(own.uri, own.username, own.password, own.database)) as workspace:
        link = workspace.browse(open=False)
    assert parse_qs(urlsplit(link.url).query)["arg"] == [link.query]
    assert (own.password or "?!") not in link.url
    assert "node.Event" in Path(link.style_file).read_text()
    with ZipFile(link.queries_file) as archive:
        saved = {name: archive.read(name).decode() for name in archive.namelist()}
    assert not any("_ID'" in text for text in saved.values())
    for name in ("itinerary", "co_attendees", "comment_partners", "shared_authors", "draw_author"):
        assert explored.query_rows(cypher=saved[f"graphevent/{name}.cypher"]), name


@pytest.mark.slow
def test_browser_signs_in_and_draws_the_event_in_our_style(explored, sample):
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not (chromium and explored._session.server):
        pytest.skip("needs Chromium and the workspace's own server")
    link, password, requests = explored.browse(open=False), explored._session.store.address.password, []
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(120_000)
        page.on("request", lambda request: requests.append(request.url))
        # Only a request that the server's content policy lets out reaches a route.
        outside = []
        page.route(
            re.compile(r"^https?://(?!127\.0\.0\.1:)"),
            lambda route: (outside.append(route.request.url), route.abort()),
        )
        page.goto(link.url)
        page.get_by_test_id("password").fill(password)
        page.get_by_test_id("connect").click()
        page.get_by_text("You are connected").first.wait_for()
        page.get_by_test_id("editor-Run").click()
        page.locator("g.node").first.wait_for()
        nodes = page.locator("g.node").evaluate_all(
            "all => all.map(g => [g.textContent, g.querySelector('.b-outline').getAttribute('fill')])"
        )
        smallest = page.locator("g.node text").evaluate_all(
            "all => Math.min(...all.map(t => parseFloat(t.getAttribute('font-size')) * t.getScreenCTM().a))"
        )
        saved = page.evaluate("localStorage.getItem('neo4j.documents')")
        page.get_by_test_id("navigationFavorites").click()
        page.get_by_text("graphevent", exact=True).click()
        page.get_by_text("co_attendees", exact=True).wait_for()

    colours = {"".join(caption.split()): colour for caption, colour in nodes}
    assert len(nodes) == len(drawn_nodes(explored, link.query))
    assert colours["LanternNight2020·Athousandlanternsarelit."] == "#B5352B"
    assert smallest >= 9
    assert "_ID'" not in saved
    assert colours[f"{sample.clusters[0]['documents']}docs"] == "#F6B26B"
    assert colours.get("reply", colours.get("repost")) == "#A9DDB4"
    assert colours.keys() & {handle(author) + author for author in sample.attendees("e000") if handle(author)}
    assert outside == []
    assert not any(password in url for url in requests)
