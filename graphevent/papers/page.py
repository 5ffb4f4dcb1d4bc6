"""The experiment as one page, in the report's style."""

import json
from typing import Any

from bokeh.resources import Resources

from graphevent.papers.figures import Figure
from graphevent.papers.names import DEFAULT
from graphevent.papers.tables import Results, Table, cautions
from graphevent.report.page import render_page

_TITLE = "Two papers, rerun"
# Each section's heading, and the tables and figures in it.
_SECTIONS = {
    "At a glance": ("scores", "findings"),
    "Learning Similarity Metrics for Event Identification in Social Media": (
        "validation",
        "test",
        "independent-test",
        "events",
        "significance",
        "critical-difference",
        "weights",
    ),
    "Exploiting Social Links for Event Identification in Social Media": (
        "comments",
        "merge-classifier",
        "merging",
    ),
    "What graphevent adds": ("ablation",),
}
_DRAW = """document.querySelectorAll(".plots > div")
  .forEach((box, at) => Bokeh.embed.embed_item(PLOTS[at], box));"""


def experiment_page(results: Results, tables: dict[str, Table], figures: dict[str, Figure]) -> str:
    parts = figures | tables
    sections = {
        heading: [parts[name] for name in names if name in parts] for heading, names in _SECTIONS.items()
    }
    prose = [tables.get("findings"), tables.get("comments")]
    return _render(_TITLE, sections, results=results, cautions=cautions(results), prose=prose)


def figure_page(figure: Figure) -> str:
    return _render(figure.title, {"": [figure]}, results=None)


def _render(title: str, sections: dict[str, list[Table | Figure]], **values: Any) -> str:
    plots = [
        plot
        for parts in sections.values()
        for part in parts
        if isinstance(part, Figure)
        for plot in part.plots
    ]
    encoded = json.dumps(plots).replace("<", "\\u003c")
    scripts = [
        *Resources("inline", components=["bokeh"], log_level="warn").js_raw,
        f"const PLOTS = {encoded};\n{_DRAW}",
    ]
    return render_page("papers/page.html", title, scripts, sections=sections, ours=DEFAULT, **values)
