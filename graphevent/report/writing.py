"""The report as one file, trimmed to a size that mail accepts."""

from importlib.metadata import distribution, version
from pathlib import Path

import msgspec
import numpy as np

from graphevent.explore.targets import writing_to
from graphevent.report.atlas import atlas
from graphevent.report.contents import CHARACTERS, MIN_DOCUMENTS_EACH, Contents
from graphevent.report.outcome import MAX_BYTES, Reported
from graphevent.report.page import asset, render_page
from graphevent.summaries.kinds import CLEAR_SCORE, EVENT

_OWN_SCRIPTS = (
    "elements",
    "search",
    "charts",
    "timeline",
    "map",
    "geotags",
    "network",
    "posts",
    "levels",
    "digest",
    "detail",
    "list",
)
_BOKEH_SCRIPTS = ("bokeh.min.js", "bokeh-api.min.js")
_KEPT_IN_A_TRIM = 0.9


def write_report(
    contents: Contents, path: Path, title: str | None, max_bytes: int = MAX_BYTES, timezone: str = "UTC"
) -> Reported:
    events = contents.events
    located = np.array([(e["latitude"], e["longitude"]) for e in events if e["latitude"] is not None])
    data = {
        "counts": contents.counts,
        "kinds": contents.kinds,
        "clearScore": CLEAR_SCORE,
        "timezone": timezone,
        "atlas": atlas(located[:, 0], located[:, 1]) if _needs_a_map(events) else None,
        "events": events,
        "stories": contents.stories,
        "digest": contents.digest,
    }
    # Found without importing Bokeh, which takes a second and is not needed.
    folder = Path(str(distribution("bokeh").locate_file("bokeh/server/static/js")))
    scripts = [
        "(() => {\n'use strict';\n" + "\n".join(asset(f"{name}.js") for name in _OWN_SCRIPTS) + "})();"
    ]
    scripts += [(folder / name).read_text(encoding="utf-8") for name in _BOKEH_SCRIPTS]
    facts = {"version": version("graphevent"), "characters": CHARACTERS, "timezone": timezone}

    def page(encoded: str) -> bytes:
        text = render_page(
            "report/assets/report.html", title or "What happened", scripts, data=encoded, **facts
        )
        return text.encode(errors="replace")

    room = max_bytes - len(page(""))
    # With no "<" in it, nothing in the data can close its element or open a comment.
    while len(encoded := msgspec.json.encode(data).replace(b"<", b"\\u003c")) > room and _trim(events):
        pass
    with writing_to(path) as partial:
        size = partial.write_bytes(page(encoded.decode()))
    documents, replies = (sum(len(event[part]) for event in events) for part in ("shown", "replies"))
    left_out = contents.counts["Event"] - len(events), contents.counts["Document"] - documents
    return Reported(str(path), size, len(events), documents, *left_out, replies)


def _needs_a_map(events: list[dict]) -> bool:
    """A map of one stray geotag would mislead."""
    located = [event["kind"] for event in events if event["latitude"] is not None]
    return EVENT in located or len(located) > len(events) / 10


def _trim(events: list[dict]) -> bool:
    """Drop a tenth of the replies or of the documents, or at last of the events. False if nothing can go."""
    documents, replies = (sum(len(event[part]) for event in events) for part in ("shown", "replies"))
    long = [event for event in events if len(event["shown"]) > MIN_DOCUMENTS_EACH]
    # Replies give way first, but keep a share of the page: one for every four documents.
    if replies > documents / 4:
        for event in events:
            del event["replies"][int(len(event["replies"]) * _KEPT_IN_A_TRIM) :]
    elif long:
        for event in long:
            del event["shown"][max(MIN_DOCUMENTS_EACH, int(len(event["shown"]) * _KEPT_IN_A_TRIM)) :]
            del event["developments"][len(event["shown"]) // 2 :]
            event["replies"] = [reply for reply in event["replies"] if reply[0] < len(event["shown"])]
    elif len(events) > 1:
        del events[int(len(events) * _KEPT_IN_A_TRIM) :]
    else:
        return False
    return True
