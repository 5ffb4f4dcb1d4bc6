"""Events as people read them: a table where the terminal is wide, and two lines each where it is not."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from graphevent.cli.output import cell, console, plain_table
from graphevent.counting import counted
from graphevent.explore.lookup import Row
from graphevent.explore.wording import person, telling_headline
from graphevent.summaries.kinds import EVENT

if TYPE_CHECKING:
    from rich.text import Text

_TABLE_WIDTH = 120
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_EXCERPT_LENGTH = 200
_QUOTE_WIDTH = 110


def day(moment: datetime) -> str:
    return f"{moment.day} {_MONTHS[moment.month - 1]} {moment.year}"


def days(start: datetime, end: datetime) -> str:
    """As in "8 Dec 2011", "8–10 Dec 2011", "30 Nov – 2 Dec 2011" or "Nov 2011 – Feb 2013"."""
    if start.date() == end.date():
        return day(start)
    if (start.year, start.month) == (end.year, end.month):
        return f"{start.day}–{day(end)}"
    if start.year == end.year:
        return f"{day(start).rpartition(' ')[0]} – {day(end)}"
    if (end - start).days > 90:
        return f"{day(start).partition(' ')[2]} – {day(end).partition(' ')[2]}"
    return f"{day(start)} – {day(end)}"


def size(event: Row) -> str:
    authors = f" by {counted(event['authors'], 'author')}" if event["authors"] else ""
    return counted(event["documents"], "document") + authors


def excerpt(text: str | None) -> str:
    line = " ".join((text or "").split())
    return line if len(line) <= _EXCERPT_LENGTH else line[: _EXCERPT_LENGTH - 1] + "…"


def who(row: Row) -> str:
    return person(row["author"], row["handle"], row["display_name"])


def headline(event: Row) -> str:
    text = excerpt(telling_headline(event))
    return text and f"“{text}”"


def show_line(
    text: str = "", style: str = "", *, indent: int = 0, clip: bool = False, lead: str = ""
) -> None:
    """One paragraph, wrapped under its indent, which `lead` stands in; or with `clip` cut at the edge."""
    terminal = console()
    room = max(terminal.width - indent, 10)
    content = _text(text, style)
    for line in [_clipped(content, room)] if clip else content.wrap(terminal, room):
        line.rstrip()
        terminal.print(_text(lead.ljust(indent)) + line, soft_wrap=True)
        lead = ""


def show_facts(facts: Iterable[Any], style: str = "", *, indent: int = 0) -> None:
    """Short phrases side by side, less the empty ones. Lines break between them."""
    room, lines = console().width - indent, list[str]()
    for fact in filter(None, facts):
        if lines and _text(joined := f"{lines[-1]} · {fact}").cell_len <= room:
            lines[-1] = joined
        else:
            lines.append(fact)
    for line in lines:
        show_line(line, style, indent=indent)


def show_heading(text: str) -> None:
    show_line()
    show_line(text, "bold")


def show_events(
    events: Sequence[Row], counts: Mapping[str, str] | None = None, quote: Callable[[Row], str] = headline
) -> None:
    """`counts` names more columns of numbers, each with its wording; `quote` gives each one more line."""
    if console().width >= _TABLE_WIDTH:
        _show_table(events, list(counts or ()), quote)
        return
    indent = len(str(len(events))) + 2
    for number, event in enumerate(events, 1):
        _show_entry(f"{number}.".rjust(indent - 1), event, counts or {})
        if quote(event):
            show_line(quote(event), "italic", indent=indent, clip=True)


def _text(value: Any, style: str = "") -> Text:
    from rich.text import Text

    return Text(cell(value), style)


def _clipped(text: Text, width: int, *, pad: bool = False) -> Text:
    text.truncate(width, overflow="ellipsis", pad=pad)
    return text


def _show_entry(number: str, event: Row, counts: Mapping[str, str]) -> None:
    terminal = console()
    indent = len(number) + 1
    name = _text("") + _text(event["name"], "bold")
    if event["kind"] != EVENT:
        name += _text(f" ({event['kind']})", "yellow")
    room = max(terminal.width - indent - len(event["id"]) - 2, 10)
    first, *rest = name.wrap(terminal, room)
    terminal.print(_text(f"{number} ") + _clipped(first, room, pad=True) + "  " + _text(event["id"], "cyan"))
    for line in rest:
        terminal.print(_text(" " * indent) + line)
    more = (wording.format(event[column]) for column, wording in counts.items() if event[column])
    facts = [days(event["start"], event["end"]), event["place"], size(event), *more]
    show_facts(facts, "dim", indent=indent)


def _show_table(events: Sequence[Row], counts: list[str], quote: Callable[[Row], str]) -> None:
    table = plain_table()
    # A column that is empty throughout, as the place is for most posts, is left out.
    names = [
        name for name in ("place", "documents", "authors", *counts) if any(event[name] for event in events)
    ]
    for name in ("id", "name", "kind", "when", *names, "score"):
        words = name in ("id", "name", "kind", "when", "place")
        table.add_column(
            name.replace("matching_", "in "),
            justify="left" if words else "right",
            no_wrap=name not in ("name", "place"),
            overflow="fold",
        )
    for event in events:
        title = _text("") + _text(event["name"], "bold")
        if quote(event):
            title.append("\n").append(_clipped(_text(quote(event), "dim"), _QUOTE_WIDTH))
        table.add_row(
            _text(event["id"], "cyan"),
            title,
            _text(event["kind"], "" if event["kind"] == EVENT else "yellow"),
            days(event["start"], event["end"]),
            *(_text(event[column]) for column in names),
            f"{event['score']:.1f}",
        )
    console().print(table)
