"""Results on standard output: tables and fields for people, JSON with --json. Text is never markup."""

from __future__ import annotations

import dataclasses
import json
import math
import sys
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from typing import TYPE_CHECKING, Any

from graphevent.cli.frame import wants_json
from graphevent.cli.text import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

# A pipe has no width, and whoever reads it wants whole values.
_PIPE_WIDTH = 10_000


def jsonable(value: Any) -> Any:
    """Dataclasses, frames, arrays and times as JSON's types. NaN, which JSON lacks, is null."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | bytearray):
        return value.hex()
    if dataclasses.is_dataclass(value):
        return {field.name: jsonable(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {str(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return [jsonable(item) for item in value]
    for convert in ("to_dicts", "to_list", "tolist"):
        if hasattr(value, convert):
            return jsonable(getattr(value, convert)())
    return str(value)


def show_json(value: Any) -> None:
    # ASCII, so that no locale can garble it and no control code reaches the terminal.
    sys.stdout.write(json.dumps(jsonable(value), indent=2) + "\n")


def show_text(text: str = "") -> None:
    sys.stdout.write(printable(text, keep_lines=True) + "\n")


def show_result(value: Any, *lines: str) -> None:
    """The value with --json, and else the lines that tell it."""
    if wants_json():
        show_json(value)
    else:
        show_text("\n".join(lines))


def cell(value: Any) -> str:
    """One value on one line."""
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:.3f}" if math.isfinite(value) else ""
        case datetime():
            return value.strftime("%Y-%m-%d %H:%M")
        case bytes():
            return f"({len(value):,} bytes)"
        case Mapping():
            return ", ".join(f"{cell(key)}: {cell(item)}" for key, item in value.items())
        case list() | tuple():
            return ", ".join(map(cell, value))
    return printable(str(value))


def console() -> Console:
    from rich.console import Console

    return Console(
        markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else _PIPE_WIDTH
    )


def plain_table() -> Table:
    from rich import box
    from rich.table import Table

    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def show_table(
    rows: Any, columns: Sequence[str] | None = None, *, title: str | None = None, empty: str = ""
) -> None:
    """Print a polars frame or a list of dicts. `columns` picks those shown to people; JSON has them all.

    In a narrow terminal text wraps, while numbers, times and ids stay whole.
    """
    records = rows.to_dicts() if hasattr(rows, "to_dicts") else list(rows)
    if wants_json():
        show_json(records)
        return
    if not records:
        show_text(empty or "No rows.")
        return

    from rich.text import Text

    names = list(columns or records[0])
    table = plain_table()
    for name in names:
        sample = next((row[name] for row in records if row.get(name) is not None), None)
        number = isinstance(sample, int | float) and not isinstance(sample, bool)
        whole = number or isinstance(sample, date) or name == "id" or name.endswith("_id")
        table.add_column(
            Text(cell(name)), justify="right" if number else "left", no_wrap=whole, overflow="fold"
        )
    for row in records:
        table.add_row(*(Text(cell(row.get(name))) for name in names))
    if title:
        console().print(Text(cell(title), style="bold"))
    console().print(table)


def show_fields(fields: Mapping[str, Any]) -> None:
    """Print names and values, one pair a line, leaving out those with no value."""
    if wants_json():
        show_json(fields)
        return
    shown = {cell(name): cell(value) for name, value in fields.items() if cell(value)}
    width = max(map(len, shown), default=0)
    for name, value in shown.items():
        show_text(f"{name:<{width}}  {value}")
