"""The report as one file, trimmed to a size that mail accepts."""

from html import escape
from importlib.metadata import distribution, version
from pathlib import Path
from string import Template

import msgspec
import numpy as np

from graphevent.report.atlas import atlas
from graphevent.report.contents import CHARACTERS, MIN_DOCUMENTS_EACH, Contents
from graphevent.report.outcome import MAX_BYTES, Reported
from graphevent.report.page import asset, render_page, write_page
from graphevent.summaries.kinds import CLEAR_SCORE

_OWN_SCRIPTS = ("elements.js", "charts.js", "timeline.js", "map.js", "network.js", "detail.js", "list.js")
_BOKEH_SCRIPTS = ("bokeh.min.js", "bokeh-api.min.js")
_KEPT_IN_A_TRIM = 0.9


def write_report(contents: Contents, path: Path, title: str | None, max_bytes: int = MAX_BYTES) -> Reported:
    events = contents.events
    located = np.array([(e["latitude"], e["longitude"]) for e in events if e["latitude"] is not None])
    background = atlas(located[:, 0], located[:, 1]) if len(located) else None
    # Found without importing Bokeh, which takes a second and is not needed.
    folder = Path(str(distribution("bokeh").locate_file("bokeh/server/static/js")))
    scripts = ["(() => {\n'use strict';\n" + "\n".join(map(asset, _OWN_SCRIPTS)) + "})();"]
    scripts += [(folder / name).read_text(encoding="utf-8") for name in _BOKEH_SCRIPTS]

    while True:
        page = _page(contents, background, scripts, title or "What happened")
        if (size := len(page.encode(errors="replace"))) <= max_bytes or not _trim(contents):
            break
    write_page(path, page)
    shown = sum(len(event["shown"]) for event in contents.events)
    left_out = contents.counts["Event"] - len(contents.events), contents.counts["Document"] - shown
    return Reported(str(path), size, len(contents.events), shown, *left_out)


def _trim(contents: Contents) -> bool:
    """Show fewer documents of each event, and once that is spent, fewer events. False if nothing can go."""
    long = [event["shown"] for event in contents.events if len(event["shown"]) > MIN_DOCUMENTS_EACH]
    for documents in long:
        del documents[max(MIN_DOCUMENTS_EACH, int(len(documents) * _KEPT_IN_A_TRIM)) :]
    if long or len(contents.events) < 2:
        return bool(long)
    del contents.events[int(len(contents.events) * _KEPT_IN_A_TRIM) :]
    return True


def _page(contents: Contents, background: dict | None, scripts: list[str], title: str) -> str:
    data = {
        "counts": contents.counts,
        "kinds": contents.kinds,
        "clearScore": CLEAR_SCORE,
        "atlas": background,
        "events": contents.events,
    }
    # With no "<" in it, nothing in the data can close its element or open a comment.
    encoded = msgspec.json.encode(data).decode().replace("<", "\\u003c")
    body = Template(asset("report.html")).substitute(
        title=escape(title), version=version("graphevent"), characters=CHARACTERS, data=encoded
    )
    return render_page(title, body, style=asset("report.css"), scripts=scripts)
