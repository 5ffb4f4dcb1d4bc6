"""Timelines in the page and as a figure, and what neither may hold."""

from datetime import UTC, datetime, timedelta
from itertools import combinations
from xml.etree import ElementTree

import polars as pl
import pytest

from graphevent import InputError
from graphevent.explore.levels import development_rows, story_rows
from graphevent.explore.public import withhold_private
from graphevent.progress import SILENT
from graphevent.report.figure import draw_timeline
from tests.stages.affairs import affair


@pytest.fixture(scope="module")
def ferry(database):
    """The posts on the leak are private, and so are those that the story and the bail are quoted from."""
    with database.empty_workspace() as workspace:
        workspace.run(affair())
        story = workspace.stories().row(0, named=True)
        told = workspace.timeline(story["id"])
        hidden = {story["headline_document"], told["headline_document"][-1], *(f"oil-{n}" for n in range(8))}
        marking = "MATCH (d:Document) WHERE d.id IN $ids SET d.private = true"
        workspace.query(cypher=marking, parameters={"ids": sorted(hidden)}, write=True)
        yield workspace, story["id"], told, hidden


def test_no_file_holds_a_word_of_a_private_post(ferry, tmp_path):
    workspace, story, told, hidden = ferry
    words = affair().select("id", pl.col("text").str.split(" ")).explode("text")
    secrets = set(words.filter(pl.col("id").is_in(hidden))["text"]) - set(
        words.filter(~pl.col("id").is_in(hidden))["text"]
    )
    drawn = workspace.timeline(story, out=tmp_path / "f.svg")
    assert (
        drawn["id"].to_list()
        == told.filter(~pl.col("first_document").is_in([f"oil-{n}" for n in range(8)]))["id"].to_list()
    )
    assert drawn["documents"].sum() == 40 - len(hidden)
    workspace.report(tmp_path / "page.html")
    withheld = withhold_private(workspace._session.store, None, SILENT)
    rows = (
        story_rows(workspace._session.store, withheld).rows()
        + development_rows(workspace._session.store, None, withheld).rows()
    )
    data = (
        (tmp_path / "page.html")
        .read_text(encoding="utf-8")
        .partition('id="data"')[2]
        .partition("</script")[0]
    )
    for text in ((tmp_path / "f.svg").read_text(encoding="utf-8"), data, str(rows)):
        assert "Marigold" in text
        assert not [word for word in secrets | hidden if word in text.lower()]
    assert workspace.timeline(story, out=tmp_path / "f.svg", include_private=True).equals(told)


def test_a_figure_from_the_command_line(ferry, tmp_path, cli):
    workspace, story, told, _ = ferry
    path = tmp_path / "f.svg"
    assert (
        "Drew 2 developments"
        in cli("timeline", story, "--out", path, "-n", 2, "--timezone", "Asia/Tokyo").out
    )
    assert "1 Mar 2020, 2" in path.read_text(encoding="utf-8")
    drawn = workspace.timeline(story, out=path, pseudonymise=True)
    assert not {*drawn["id"], *drawn["first_author"]} & {*told["id"], *told["first_author"]}
    with pytest.raises(InputError, match=r"End it in \.svg"):
        workspace.timeline(story, out=tmp_path / "f.png")


def test_the_page_leads_from_a_story_to_a_developments_posts(ferry, tmp_path, open_page):
    workspace, story, told, _ = ferry
    workspace.report(tmp_path / "page.html", include_private=True)
    page = open_page(tmp_path / "page.html")
    page.click("#stories a")
    assert page.url.endswith(f"#{story}")
    assert (
        page.locator("#detail .developments summary span > bdi").all_inner_texts()
        == told["headline"].to_list()
    )
    page.locator("#detail .chapter a").first.click()
    assert page.url.endswith(f"#{told['event_id'][0]}")
    page.locator("#detail .developments summary").nth(2).click()
    posts = page.locator("#detail .developments .documents > li")
    posts.first.wait_for()
    assert [post.get_attribute("title") for post in posts.all()] == [f"Document oil-{n}" for n in range(8)]
    page.fill("#search", "pumpkin")
    assert page.is_hidden("#stories")


def test_the_page_opens_on_what_is_new_and_public(ferry, tmp_path, open_page):
    workspace, _, told, _ = ferry
    since, trial = told["start"][3], told["event_id"][3]
    workspace.report(tmp_path / "all.html", since=since, limit=1, include_private=True)
    page = open_page(tmp_path / "all.html")
    assert (page.inner_text("#detail h2"), page.url[-4:]) == ("What is new", "#new")
    page.locator("#detail .chapter a").first.click()
    assert page.url.endswith(f"#{trial}")
    page.click("#period a")
    assert page.inner_text("#detail h2") == "What is new"

    workspace.report(tmp_path / "public.html", since=since)
    assert open_page(tmp_path / "public.html", 390).locator(f"#detail a[href='#{trial}']").count() == 0


@pytest.mark.parametrize(("apart", "is_enlarged"), [(10, True), (500, False)])
def test_a_crowded_stretch_of_a_figure_is_enlarged(apart, is_enlarged):
    start = datetime(2020, 3, 1, tzinfo=UTC)
    rows = [
        {"headline": "News", "start": start + timedelta(minutes=apart * n), "documents": 2} for n in range(12)
    ]
    hours = dict.fromkeys(range(first := int(start.timestamp()) // 3600, first + 99), 1)
    figure = draw_timeline({"name": "Wreck", "documents": 99}, rows, hours, 60, UTC)
    svg = ElementTree.fromstring(figure)
    dots = [float(dot.get("cy")) for dot in svg.findall("{*}circle")]
    assert dots == sorted(dots) and dots[-1] - dots[0] > 0.3 * float(svg.get("height"))
    assert (b"enlarged" in figure) == is_enlarged


def test_no_label_overlaps_another_or_leaves_the_figure(tmp_path, chromium):
    start = datetime(2020, 3, 1, tzinfo=UTC)
    texts = ["WWW MMM " * 40, "速報" * 90, "</text><script>\x00 & Жёлтый щит " * 9, "x" * 300, "Short"]
    rows = [
        {"headline": text, "start": start + timedelta(seconds=n), "documents": 2}
        for n, text in enumerate(texts * 4)
    ]
    first = int(start.timestamp()) // 3600
    figure = draw_timeline(
        {"name": texts[0], "documents": 40}, rows, {first + n: n for n in range(99)}, 60, UTC
    )
    assert len(ElementTree.fromstring(figure).findall("{*}circle")) == 20
    (tmp_path / "f.svg").write_bytes(figure)
    page = chromium.new_page()
    page.goto((tmp_path / "f.svg").as_uri())
    boxes = page.eval_on_selector_all(
        "text", "all => all.map((text) => text.getBoundingClientRect().toJSON())"
    )
    page.close()
    assert all(box["left"] >= 0 and box["right"] <= 760 for box in boxes)
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        # A font's box is taller than its letters.
        assert across <= 0 or min(one["bottom"], other["bottom"]) - max(one["top"], other["top"]) < 3
