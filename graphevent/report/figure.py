"""A timeline as an SVG figure. Time runs down the page, so that each label has rows of its own."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import pairwise
from typing import Any
from xml.etree import ElementTree

import numpy as np

from graphevent.counting import counted
from graphevent.explore.lookup import Row
from graphevent.explore.places import without_geotags

_WIDTH, _MARGIN = 760, 16
# Where the bars begin and end, and where the labels' lines end and their text begins.
_AXIS, _BARS_END, _LEADER_END, _LABELS = 84, 214, 300, 306
_FONT, _SMALL, _TITLE, _LINE, _GAP = 12, 10, 15, 14.5, 7
_MIN_HEIGHT, _MOST_TICKS = 240, 9
# If half of the labels point into less than this share of the axis, their stretch is enlarged to that share.
_CROWDED, _ENLARGED, _FEW_LABELS = 0.15, 0.5, 6
_SHADE = "#f6f1e7"
_INK, _MUTED, _BAR, _ACCENT = "#1b2430", "#5a6472", "#a9b7c9", "#b5352b"
_TICK_MINUTES = (
    1,
    2,
    5,
    10,
    15,
    30,
    60,
    120,
    180,
    360,
    720,
    *(days * 1440 for days in (1, 2, 7, 14, 30, 91, 365)),
)
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def draw_timeline(
    subject: Row, rows: list[Row], volume: Mapping[int, int], minutes: int, zone: tzinfo
) -> bytes:
    """`volume` has the documents in each period of so many `minutes`, by its number since 1970."""
    svg = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", fill=_INK)
    svg.set("font-family", "Helvetica, Arial, sans-serif")
    title = without_geotags(subject["name"])
    _add(svg, "title", title)
    _add(svg, "rect", width="100%", height="100%", fill="white")
    y = float(_MARGIN)
    for line in _wrapped(title, _WIDTH - 2 * _MARGIN, _TITLE * 1.1):
        _add(svg, "text", line, x=_MARGIN, y=(y := y + _TITLE + 3), font_size=_TITLE, font_weight="bold")
    first, last = min(volume) * minutes * 60, (max(volume) + 1) * minutes * 60
    note = (
        f"{counted(subject['documents'], 'document')}. Bars: documents in {_period(minutes)}. Times: {zone}."
    )
    knots = _axis(sorted(row["start"].timestamp() for row in rows), first, last, minutes * 60)
    if is_enlarged := len(knots) > 2:
        note += " The shaded stretch is enlarged."
    _add(svg, "text", note, x=_MARGIN, y=y + 17, font_size=_SMALL + 1, fill=_MUTED)

    top, labels = (
        y + 50,
        [
            _wrapped(without_geotags(row["headline"] or row["name"]), _WIDTH - _LABELS - _MARGIN, _FONT)
            for row in rows
        ],
    )
    sizes = [(len(lines) + 1) * _LINE + _GAP for lines in labels]
    height = max(sum(sizes), _MIN_HEIGHT)

    times, shares = np.array(knots).T

    def place(seconds: float) -> float:
        return top + height * float(np.interp(seconds, times, shares))

    if is_enlarged:
        upper, lower = (place(seconds) for seconds, _ in knots[1:3])
        _add(svg, "rect", x=_MARGIN / 2, y=upper, width=_BARS_END, height=lower - upper, fill=_SHADE)
    most = max(1, *volume.values())
    for period, documents in volume.items():
        if documents:
            width = max((_BARS_END - _AXIS) * documents / most, 1)
            upper, lower = place(period * minutes * 60), place((period + 1) * minutes * 60)
            thickness = max(0.9 * (lower - upper), lower - upper - 1.5)
            _add(svg, "rect", x=_AXIS, y=upper, width=width, height=thickness, fill=_BAR)
    _add(svg, "path", d=f"M{_BARS_END} {top - 8}v4H{_AXIS}V{top + height}", fill="none", stroke=_MUTED)
    for x, count in ((_AXIS, 0), (_BARS_END, most)):
        _add(svg, "text", f"{count:,}", x=x, y=top - 12, font_size=_SMALL, text_anchor="middle", fill=_MUTED)
    for seconds, text in _ticks(knots, zone, place):
        _add(svg, "path", d=f"M{_AXIS - 4} {place(seconds):.1f}h4", stroke=_MUTED)
        _add(
            svg,
            "text",
            text,
            x=_AXIS - 7,
            y=place(seconds) + 3.5,
            font_size=_SMALL,
            text_anchor="end",
            fill=_MUTED,
        )

    y, spare = top, (height - sum(sizes)) / max(len(rows), 1)
    for row, lines, size in zip(rows, labels, sizes, strict=True):
        at, y = place(row["start"].timestamp()), y + spare / 2
        line = f"M{_AXIS} {at:.1f}H{_BARS_END + 6}L{_LEADER_END - 6} {y + 5:.1f}h6"
        _add(svg, "path", d=line, fill="none", stroke=_ACCENT, stroke_width=0.6, stroke_opacity=0.6)
        _add(svg, "circle", cx=_AXIS, cy=at, r=2.2, fill=_ACCENT)
        local = row["start"].astimezone(zone)
        facts = f"{local.day} {local:%b %Y, %H:%M} · {counted(row['documents'], 'document')}"
        _add(svg, "text", facts, x=_LABELS, y=y + 9, font_size=_SMALL, fill=_ACCENT)
        for number, text in enumerate(lines, 1):
            _add(svg, "text", text, x=_LABELS, y=y + 9 + number * _LINE, font_size=_FONT)
        y += size + spare / 2
    bottom = round(top + height + _MARGIN)
    svg.attrib |= {"width": str(_WIDTH), "height": str(bottom), "viewBox": f"0 0 {_WIDTH} {bottom}"}
    return ElementTree.tostring(svg, "utf-8", xml_declaration=True)


_MOST_LINES = 3


def bar_minutes(start: datetime, end: datetime) -> int:
    return _step((end - start) / timedelta(minutes=1), 100)


def _step(minutes: float, most: int) -> int:
    longest = _TICK_MINUTES[-1]
    return next(
        (step for step in _TICK_MINUTES if minutes / step <= most),
        longest * (int(minutes / longest / most) + 1),
    )


def _period(minutes: int) -> str:
    unit, length = next(
        pair for pair in (("day", 1440), ("hour", 60), ("minute", 1)) if minutes % pair[1] == 0
    )
    return counted(minutes // length, unit)


def _axis(starts: list[float], first: int, last: int, bar: int) -> list[tuple[int, float]]:
    """Times with their share of the way down the axis, which is even between them."""
    if len(starts) >= _FEW_LABELS:
        _, begin, end = min((b - a, a, b) for a, b in zip(starts, starts[len(starts) // 2 :], strict=False))
        begin, end = max(int(begin // bar) * bar, first), min(int(end // bar + 1) * bar, last)
        if 0 < end - begin < _CROWDED * (last - first):
            before = (1 - _ENLARGED) * (begin - first) / (last - first - (end - begin))
            return [(first, 0), (begin, before), (end, before + _ENLARGED), (last, 1)]
    return [(first, 0), (last, 1)]


def _ticks(
    knots: list[tuple[int, float]], zone: tzinfo, place: Callable[[float], float]
) -> Iterator[tuple[float, str]]:
    """Round times on the zone's clocks. Each day is named once."""
    day, free = None, 0.0
    for (first, upper), (last, lower) in pairwise(knots):
        most = max(round(_MOST_TICKS * (lower - upper)), 1)
        step = timedelta(minutes=_step((last - first) / 60, most))
        start = (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=first)).astimezone(zone)
        local = start.replace(hour=0, minute=0)
        while (seconds := local.timestamp()) <= last:
            if seconds >= first and place(seconds) >= free:
                date = f"{local.day} {local:%b} " * (local.date() != day)
                yield seconds, date + (f"{local:%Y}" if step.days else f"{local:%H:%M}")
                day, free = local.date(), place(seconds) + _LINE
            local += step


def _add(svg: ElementTree.Element, tag: str, text: str = "", **attributes: Any) -> None:
    values = {
        name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
    ElementTree.SubElement(svg, tag, values).text = _NOT_IN_XML.sub(" ", text)


def _ems(character: str) -> float:
    """No less than its width in the usual fonts, since the figure cannot know which will draw it."""
    if character in " .,:;'’!|iljtfrI()-":
        return 0.34
    if character.isascii() and character not in "mwMW@%":
        return 0.76 if character.isupper() else 0.6
    return (
        1.25
        if unicodedata.category(character) == "So"
        else 1.0
        if character.isascii() or character >= "\u0900"
        else 0.72
    )


def _wrapped(text: str, width: float, size: float) -> list[str]:
    lines, used = [""], 0.0
    for word in re.findall(r"\s*(?:[^\s\u2e80-\U0003ffff]{1,30}|\S)", text):
        needed = size * sum(map(_ems, word))
        if used + needed > width - size and lines[-1]:
            if len(lines) == _MOST_LINES:
                return [*lines[:-1], lines[-1] + "…"]
            lines.append("")
            word, used = word.lstrip(), 0
        lines[-1] += word
        used += needed
    return lines
