"""The experiment as one page, in the report's style."""

import json
import re
from collections.abc import Iterable
from html import escape
from typing import Any

from bokeh.resources import Resources

from graphevent.papers.figures import Figure
from graphevent.papers.names import DEFAULT
from graphevent.papers.tables import Results, Table, cautions
from graphevent.report.page import render_page

_TITLE = "Two papers, rerun"
_STYLE = """
main { max-width: 1000px; }
section > h2 { margin-top: 30px; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(190px, 1fr)); }
.tiles > div { justify-content: flex-end; }
.card h3 { margin-bottom: 8px; }
.card p { margin: 10px 0 0; }
.card p.notice { margin-top: 10px; }
tr.ours { background: var(--accent-wash); font-weight: 600; }
th, td { padding: 6px 10px; }
td:first-child, td.whole { white-space: nowrap; }
.prose td:first-child { white-space: normal; }
thead th { white-space: normal; vertical-align: bottom; }
thead th.number { white-space: normal; }
.plots { display: flex; flex-wrap: wrap; gap: 12px; }
.plots > div { flex: 1 1 320px; min-width: 0; }
.plots > div:only-child { min-width: 620px; }
"""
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
    sets = results["sets"]
    tiles = "".join(
        f"<div><dt>{name.replace('_', ' ')} documents<br>{part['events']:,} events, "
        f"{part['comments']:,} comments</dt>"
        f"<dd>{part['documents']:,}</dd></div>"
        for name, part in sets.items()
    )
    parts = [
        f"<header><h1>{_TITLE}</h1><p>The methods of Becker, Naaman and Gravano, and of Becker, Xiao, "
        "Naaman and Gravano, trained and tested on this collection, beside graphevent's default. The "
        "published figures come from the papers' own Flickr collections, so they "
        "are only a guide.</p></header>",
        f'<div class="card"><dl class="tiles">{tiles}</dl></div>',
        *_notices(cautions(results)),
    ]
    drawn = []
    for heading, names in _SECTIONS.items():
        parts.append(f"<section><h2>{heading}</h2>")
        for name in names:
            if name in tables:
                parts.append(_table(tables[name], prose=name in ("findings", "comments")))
            elif name in figures:
                parts.append(_figure(figures[name]))
                drawn.append(figures[name])
        parts.append("</section>")
    parts.append(
        "<footer>The sets are thirds of the labelled documents, by upload time. Each threshold search "
        f"clusters at most the first {results['search_documents']:,} documents of its set; every score "
        "shown is of a whole set or slice. The button beside a figure saves it as SVG, and "
        "results.json has every number.</footer>"
    )
    return _render(_TITLE, parts, drawn)


def figure_page(figure: Figure) -> str:
    return _render(figure.title, [_figure(figure)], [figure])


def _render(title: str, parts: list[str], figures: list[Figure]) -> str:
    plots = json.dumps([plot for figure in figures for plot in figure.plots]).replace("<", "\\u003c")
    scripts = [
        *Resources("inline", components=["bokeh"], log_level="warn").js_raw,
        f"const PLOTS = {plots};\n{_DRAW}",
    ]
    return render_page(title, "\n".join(["<main>", *parts, "</main>"]), style=_STYLE, scripts=scripts)


def _notices(sentences: Iterable[str]) -> list[str]:
    return [f'<p class="notice">{escape(sentence)}</p>' for sentence in sentences]


def _card(title: str, content: str, note: str, missing: Iterable[str] = ()) -> str:
    note = re.sub("`(.*?)`", r"<code>\1</code>", escape(note))
    footing = "".join([f'<p class="muted">{note}</p>' * bool(note), *_notices(missing)])
    return f'<div class="card"><h3>{escape(title)}</h3><div class="scroll">{content}</div>{footing}</div>'


def _figure(figure: Figure) -> str:
    return _card(figure.title, f'<div class="plots">{"<div></div>" * len(figure.plots)}</div>', figure.note)


def _table(table: Table, *, prose: bool) -> str:
    classes = {
        column: "number" * any(isinstance(row[column], int | float) for row in table.rows)
        + " whole" * (column in ("Date", "Threshold"))
        + " muted" * column.startswith("Published")
        for column in (table.rows[0] if table.rows else ())
    }
    head = "".join(f'<th class="{style}">{escape(column)}</th>' for column, style in classes.items())
    body = "".join(
        f'<tr class="{"ours" * (row.get("Method") == DEFAULT)}">'
        + "".join(
            f'<td class="{style}">{_cell(column, row[column])}</td>' for column, style in classes.items()
        )
        + "</tr>"
        for row in table.rows
    )
    content = f'<table class="{"prose" * prose}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return _card(table.title, content if table.rows else "", table.note, table.missing)


def _cell(column: str, value: Any) -> str:
    if isinstance(value, float):
        return format(
            value, {"Here": ".0%", "Published": ".0%", "Purity": ".0%", "Mean rank": ".2f"}.get(column, ".4f")
        )
    if isinstance(value, int):
        return f"{value:,}"
    # Isolated, so that a right-to-left title cannot reorder its row.
    return f"<bdi>{escape(value)}</bdi>" if value else ""
