"""The first paper's bar chart and critical-difference diagram, drawn by Bokeh as SVG."""

from typing import Any, NamedTuple

from bokeh.embed import json_item
from bokeh.models import FactorRange, FixedTicker
from bokeh.plotting import figure

from graphevent.papers.names import COMPARED, DEFAULT

# The colours of the report's style sheet.
_ACCENT, _BLUE, _GREEN, _GREY, _INK, _LINE = "#c8452b", "#2a6f97", "#4f8a6b", "#98a0ab", "#1d2430", "#e4e0d7"
_SERIES = {"test": ("Test set", _BLUE), "independent_test": ("Independent test set", _GREEN)}
_MEASURES = {"nmi": "NMI", "bcubed": "B-Cubed"}
_TEXT: dict[str, Any] = {"text_font_size": "12px", "text_color": _INK, "text_baseline": "middle"}


class Figure(NamedTuple):
    title: str
    note: str
    plots: list[Any]  # each as Bokeh's JSON


def figures_of(results: dict[str, Any]) -> dict[str, Figure]:
    figures = {
        "scores": Figure(
            "First paper, Figure 3: NMI and B-Cubed",
            "The published bars are the paper's Table 2, from its own Flickr collection.",
            [json_item(_bars(results, measure)) for measure in _MEASURES],
        )
    }
    if "significance" in results:
        figures["critical-difference"] = Figure(
            "First paper, Figure 4: mean ranks, by the Nemenyi test",
            "Methods joined by a thick line do not differ significantly at p < 0.05. Rank 1 is the best.",
            [json_item(_critical_difference(results["significance"]))],
        )
    return figures


def _plot(height: int, **options: Any) -> Any:
    plot = figure(height=height, sizing_mode="stretch_width", tools="save", output_backend="svg", **options)
    plot.toolbar.logo = plot.outline_line_color = plot.ygrid.grid_line_color = None
    plot.xgrid.grid_line_color = _LINE
    plot.axis.minor_tick_line_color = None
    plot.axis.major_label_text_font_size = "12px"
    plot.axis.axis_label_text_font_style = "normal"
    return plot


def _bars(results: dict[str, Any], measure: str) -> Any:
    names = [name for name in (*COMPARED, DEFAULT) if name in results["test"]]
    series = [(*style, results[where]) for where, style in _SERIES.items() if where in results]
    series.append(("Published", _GREY, results["published"]["test"]))
    plot = _plot(
        110 + 22 * len(series) * len(names),
        title=_MEASURES[measure],
        x_range=(0, 1.17),
        y_range=FactorRange(factors=names[::-1]),
    )
    thickness = 0.8 / len(series)
    for place, (label, colour, scores) in enumerate(series):
        shift = 0.4 - thickness * (place + 0.5)
        shown = [name for name in names if name in scores]
        values = [scores[name][measure] for name in shown]
        bars = {
            "y": [(name, shift) for name in shown],
            "x": values,
            "text": [f"{value:.3f}" for value in values],
        }
        plot.hbar(y="y", right="x", height=thickness * 0.9, color=colour, legend_label=label, source=bars)
        plot.text(x="x", y="y", text="text", x_offset=4, source=bars, **_TEXT)
    plot.xaxis.ticker = plot.xgrid.ticker = FixedTicker(ticks=[step / 5 for step in range(6)])
    plot.yaxis.major_tick_line_color = None
    plot.legend.update(
        orientation="horizontal", border_line_color=None, label_text_font_size="12px", padding=0, spacing=12
    )
    plot.add_layout(plot.legend[0], "below")
    return plot


def _critical_difference(test: dict[str, Any]) -> Any:
    ranks, groups, difference = test["mean_ranks"], test["groups"], test["critical_difference"]
    count, margin = len(ranks), len(ranks) * 0.3
    # In rows below the axis: the groups, the names, and the ruler.
    first_name = 1 + len(groups) / 2
    ruler = first_name + (count + 1) // 2 + 0.3
    plot = _plot(
        round(70 + 28 * ruler),
        x_range=(1 - margin, count + margin),
        y_range=(ruler + 0.6, 0),
        x_axis_location="above",
        x_axis_label="Mean rank",
    )
    plot.yaxis.visible = plot.xgrid.visible = False
    plot.xaxis.update(ticker=FixedTicker(ticks=list(range(1, count + 1))), bounds=(1, count))
    for place, (name, rank) in enumerate(ranks.items()):
        left = place < count / 2
        row, edge = (first_name + place, 0.9) if left else (first_name + count - 1 - place, count + 0.1)
        colour = _ACCENT if name == DEFAULT else _INK
        plot.line([rank, rank, edge], [0, row, row], color=colour)
        style = {**_TEXT, "text_color": colour, "text_align": "right" if left else "left"}
        plot.text([edge], [row], text=[f"{name} ({rank:.2f})"], x_offset=-4 if left else 4, **style)
    for place, group in enumerate(groups, 1):
        ends = [ranks[group[0]] - 0.05, ranks[group[-1]] + 0.05]
        plot.line(ends, [place / 2] * 2, color=_BLUE, line_width=5)
    plot.line([1, 1 + difference], [ruler] * 2, color=_GREY, line_width=3)
    plot.text([1 + difference], [ruler], text=[f"critical difference {difference:.2f}"], x_offset=6, **_TEXT)
    return plot
