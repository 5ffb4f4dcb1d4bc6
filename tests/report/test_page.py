"""The report in Chromium."""

from copy import deepcopy
from datetime import UTC, datetime

import numpy as np
import polars as pl

from graphevent.report.writing import write_report
from graphevent.summaries.places import read_towns

# Where on the page a chart draws the event of that name, and how many bubbles it has.
_BUBBLE = """([section, name]) => {
    const box = document.querySelector(`${section} .plot`);
    const view = Bokeh.index.roots.find((root) => box.contains(root.el));
    const { x, y, name: names } = view.model.renderers.map((r) => r.data_source.data).find((d) => d.about);
    const [at, { left, top }] = [names.indexOf(name), view.el.getBoundingClientRect()];
    return [left + view.frame.x_scale.compute(x[at]), top + view.frame.y_scale.compute(y[at]), x.length];
}"""


def listed(page) -> list[str]:
    return page.locator("#list tbody tr").evaluate_all("rows => rows.map((row) => row.dataset.id)")


def test_the_list_is_ranked_and_can_be_sorted_searched_and_filtered(written, open_page):
    page, events = open_page(written.path), written.events
    assert listed(page) == events["id"].head(40).to_list()
    assert page.locator("#unclear").is_hidden()
    assert "every event and every document" in page.inner_text("#left-out")
    assert page.evaluate(_BUBBLE, ["#timeline", ""])[2] == len(events)
    assert page.evaluate(_BUBBLE, ["#map", ""])[2] == events["latitude"].count()

    page.get_by_role("button", name="When").click()
    assert listed(page) == events.sort("start", maintain_order=True)["id"].head(40).to_list()
    page.get_by_role("button", name="When").click()
    assert listed(page)[0] == events.sort("start")["id"][-1]

    page.locator("#kinds [data-kind=event]").click()
    assert set(listed(page)) == set(events.filter(kind="event")["id"])
    page.fill("#search", "LÁNTERN lisbon")
    lanterns = events.filter(pl.col("name").str.contains("Lantern"), kind="event")["id"]
    assert set(listed(page)) == set(lanterns) != set()
    assert page.evaluate(_BUBBLE, ["#timeline", ""])[2] == len(lanterns)
    page.fill("#search", "(.*")
    assert page.inner_text("#found") == "Nothing matches."


def test_an_event_shows_its_documents_and_its_network(written, open_page):
    event = written.contents.events[1]
    page = open_page(written.path)
    page.locator(f"tr[data-id={event['id']}] td").nth(2).click()
    page.wait_for_selector(f"#detail .kind:has-text('{event['id']}')")
    assert page.inner_text("#detail h2") == event["name"]
    network = event["network"]
    assert page.locator(".network circle").count() == len(network["authors"]) + len(network["others"])
    assert page.locator(".network path").count() == len(network["links"]) > 0
    while (more := page.locator("#documents button:visible")).count():
        more.first.click()
    assert page.locator("#documents .documents > li").count() == event["documents"]

    author, documents = network["authors"][0]
    page.locator(".network circle").first.click()
    assert page.locator("#documents .documents > li > .by bdi").all_inner_texts() == [author] * documents

    place, _, _, text, _ = event["replies"][0]
    page.fill("#search", text)
    assert (
        page.locator("#documents .documents > li").get_attribute("title")
        == f"Document {event['shown'][place].id}"
    )
    assert page.locator("#documents .replies p").first.inner_text() == text

    page.get_by_role("button", name="Show all").click()
    thread = page.locator("#documents details").first
    thread.locator("summary").click()
    assert thread.locator(".replies p").first.inner_text().startswith("Answer ")

    highest = int(np.argmax(event["bars"]))
    page.locator(".bars button").nth(highest).click()
    while (more := page.locator("#documents button:visible", has_text="Show more")).count():
        more.click()
    assert page.locator("#documents .documents > li").count() == event["bars"][highest]
    assert page.locator(".geotags circle").count() > 0
    towns = set(read_towns()["town"])
    *names, scale = page.locator(".geotags text").all_text_contents()
    assert names and towns >= set(names) and scale.endswith(" km")


def test_the_address_names_what_is_shown_and_a_search_opens_its_best_match(written, open_page, tmp_path):
    contents = deepcopy(written.contents)
    best, first, second = contents.events = contents.events[:3]
    best["shown"][0] = best["shown"][0]._replace(id="77201177", text="Far from the cœur de l’été")
    for event, year in ((first, 2010), (second, 2011)):
        start = int(datetime(year, 12, 8, 20, tzinfo=UTC).timestamp() * 1000)
        event |= {"name": "Cœur de l’Été", "start": start, "end": start + 3_600_000}
    write_report(contents, tmp_path / "page.html", None, timezone="Asia/Tokyo")
    page = open_page(tmp_path / "page.html", fragment="#e404")

    def shown() -> str:
        id = page.inner_text("#detail .kind").split()[-1]
        assert page.url.partition("#")[2].partition("?")[0] == id
        return id

    assert "no event “e404”" in page.inner_text("#detail")
    page.locator(f"tr[data-id={best['id']}]").click()
    page.fill("#search", "«coeur de l'ete»")
    assert (listed(page), shown()) == ([first["id"], second["id"], best["id"]], first["id"])
    page.locator(f"tr[data-id={best['id']}]").click()
    assert shown() == best["id"]
    for text in ("coeur 2011", "coeur dec 2011", "coeur 2011-12"):
        page.fill("#search", text)
        assert (listed(page), shown()) == ([second["id"]], second["id"])
    assert "2 of 3 hidden" in page.inner_text("#hidden")
    assert "9 Dec 2011, 05:00 GMT+9" in page.inner_text("#detail .ends")

    page.locator("#kinds [data-kind=event]").click()
    page.reload()
    assert (page.input_value("#search"), listed(page), shown()) == (
        "coeur 2011-12",
        [second["id"]],
        second["id"],
    )
    assert page.get_attribute("#kinds [aria-pressed=true]", "data-kind") == "event"

    page.locator("#list tbody a").press("Enter")
    assert page.evaluate("document.activeElement.id") == "detail"
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.closest('tr').dataset.id") == second["id"]
    assert (page.locator("#detail h2").count(), second["id"] in page.url) == (0, False)


def test_a_search_opens_an_event_before_a_lone_post_that_has_every_word(written, open_page, tmp_path):
    contents = deepcopy(written.contents)
    event, lone = contents.events = [contents.events[0], contents.events[-1]]
    start = int(datetime(2011, 12, 8, tzinfo=UTC).timestamp() * 1000)
    event |= {"name": "Hostages in Tarvik", "keywords": ["siege"], "start": start, "end": start}
    lone |= {"name": "Remember the Tarvik siege of 2011, said Osric", "kind": "minor"}
    event["headline"] = "Osric is held"
    write_report(contents, tmp_path / "page.html", None)
    page = open_page(tmp_path / "page.html")
    for text, first in (("tarvik 2011", event), ("tarvik siege", event), ("osric", lone)):
        page.fill("#search", text)
        assert (len(listed(page)), page.inner_text("#detail h2")) == (2, first["name"])


def test_markup_and_script_addresses_stay_text(written, open_page):
    page = open_page(written.path)
    x, y, _ = page.evaluate(_BUBBLE, ["#map", written.markup])
    page.mouse.move(x, y)
    page.locator(".bk-tooltip-content", has_text=written.markup).wait_for()
    page.mouse.click(x, y)
    page.wait_for_selector(f"#detail .kind:has-text('{written.awkward}')")

    assert page.title() == page.inner_text("h1") == page.inner_text("#detail h2") == written.markup
    assert page.locator("#documents .title").first.inner_text() == written.markup
    assert "javascript:window.ran=1" in page.inner_text("#documents")
    addresses = page.locator("a:not([href^='#'])").evaluate_all("links => links.map((link) => link.href)")
    assert addresses == ["https://example.org/a"]
    assert page.locator("img, #detail b").count() == 0
    assert page.evaluate("window.ran") is None


def test_on_a_phone_nothing_overflows_and_an_event_opens_over_the_list(written, open_page):
    page = open_page(written.path, width=360, fragment=f"#{written.awkward}")
    assert page.locator("#detail").bounding_box()["width"] == 360
    assert page.locator("#detail").evaluate("detail => detail.scrollWidth") <= 360
    page.get_by_role("button", name="← All events").click()
    assert page.locator("#detail").is_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("#timeline").scroll_into_view_if_needed()
    box, before = page.locator("#timeline .plot").bounding_box(), page.evaluate("scrollY")
    touch = page.context.new_cdp_session(page)
    for kind, rise in (
        ("touchStart", 0),
        *(("touchMove", 20 * step) for step in range(1, 6)),
        ("touchEnd", None),
    ):
        points = [] if rise is None else [{"x": box["x"] + 150, "y": box["y"] + 150 - rise}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_function(f"() => scrollY > {before + 50}")
    page.locator("#list tbody a").first.click()
    page.locator("#detail h2", has_text=written.events["name"][0]).wait_for()
    page.go_back()
    page.locator("#detail").wait_for(state="hidden")


def test_a_report_says_what_it_left_out_and_when_nothing_is_clear(written, open_page, tmp_path):
    contents = deepcopy(written.contents)
    contents.events = [event | {"latitude": None} for event in contents.events if event["kind"] == "album"][
        :1
    ]
    reported = write_report(contents, tmp_path / "albums.html", None)
    page = open_page(tmp_path / "albums.html")
    assert f"the best 1 of {len(written.events):,}" in page.inner_text("#left-out")
    assert f"{reported.documents:,} of {len(written.documents):,} documents" in page.inner_text("#left-out")
    assert "no clear event" in page.inner_text("#unclear")
    assert page.locator("#unclear").is_visible()
    assert page.locator("#map").is_hidden()
