"""The report in Firefox: what depends on the browser. `test_page.py` has the rest."""

import shutil

import pytest

from tests.report.firefox import ENTER, ESCAPE, firefox_page

_PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not _PROGRAM, reason="Firefox is not installed")]

_LISTED = "[...document.querySelectorAll('#list tbody tr')].map((row) => row.dataset.id)"
_OPEN = "document.querySelector('#detail h2')?.textContent"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with firefox_page(_PROGRAM, tmp_path_factory.mktemp("firefox")) as page:
        yield page
    assert page.errors == []


def test_an_event_is_found_opened_and_closed(written, page):
    page.open(written.path.as_uri(), 1360)
    assert page.value(_LISTED) == written.events["id"].head(40).to_list()
    assert page.value("Bokeh.index.roots.filter((view) => view.frame?.bbox.width > 300).length") == 2

    page.click("#search")
    page.type("LÁNTERN lisbon")
    page.wait_for("location.hash.endsWith('lisbon')")
    found, address = page.value(_LISTED), page.value("location.href")
    assert "Lantern" in page.value(_OPEN) and f"#{found[0]}?" in address

    page.open(address, 1360)
    assert page.value(_LISTED) == found
    page.value("document.querySelector('#list tbody a').focus()")
    page.type(ENTER)
    page.wait_for("document.activeElement.id == 'detail'")
    page.type(ESCAPE)
    page.wait_for(f"!{_OPEN}")
    assert page.value("document.activeElement.closest('tr').dataset.id") == found[0]


def test_replies_open_under_their_document(written, page):
    page.open(f"{written.path.as_uri()}#{written.events['id'][1]}", 1360)
    page.click("#documents details summary")
    page.wait_for("document.querySelector('#documents .replies p')?.innerText.startsWith('Answer ')")


def test_on_a_phone_markup_stays_text_and_nothing_overflows(written, page):
    page.open(f"{written.path.as_uri()}#{written.awkward}", 360)
    assert page.value(_OPEN) == written.markup
    assert page.value("window.ran") is None
    assert page.value("document.querySelector('#detail').scrollWidth") <= 360
    assert page.value("document.documentElement.scrollWidth") <= 360
