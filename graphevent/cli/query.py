"""The command `query`."""

from __future__ import annotations

import json
from typing import Annotated, Any

import typer

from graphevent.cli.event_views import show_line
from graphevent.cli.frame import command, progress, wants_json, workspace
from graphevent.cli.output import show_json, show_result, show_table
from graphevent.errors import InputError
from graphevent.explore.wording import person

_MOST_ITEMS_SHOWN = 8


def _pairs(assignments: list[str]) -> dict[str, Any]:
    pairs = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not (key and equals):
            raise InputError(f"--param takes KEY=VALUE, as in --param limit=5; got {assignment!r}.")
        pairs[key] = value
    return pairs


def _json_or_text(value: str) -> Any:
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        return value


def shortened(value: Any) -> Any:
    if isinstance(value, list) and len(value) > _MOST_ITEMS_SHOWN:
        return [*value[:_MOST_ITEMS_SHOWN], f"and {len(value) - _MOST_ITEMS_SHOWN:,} more"]
    return value


def _named(row: dict[str, Any]) -> dict[str, Any]:
    """A named query's row with each person in one cell, where JSON has an id, a handle and a display name."""
    shown = dict(row)
    for column, prefix in (("author", ""), ("commenter", "commenter_")):
        if f"{prefix}handle" in shown:
            shown[column] = person(
                shown[column], shown.pop(f"{prefix}handle"), shown.pop(f"{prefix}display_name")
            )
    return shown


def _exact(value: Any) -> Any:
    """In a user's own query a number may be a year or a coordinate, so it is neither grouped nor rounded."""
    if isinstance(value, list):
        return list(map(_exact, value))
    if isinstance(value, dict):
        return {key: _exact(item) for key, item in value.items()}
    return str(value) if type(value) in (int, float) else value


def _show_library() -> None:
    from graphevent.explore.library import describe_library

    if wants_json():
        show_json(describe_library())
        return
    for entry in describe_library():
        takes = (
            f"{row['name']}=ID" if row["default"] is None else f"[{row['name']}={row['default']}]"
            for row in entry["parameters"]
        )
        show_line(f"{entry['name']}  {' '.join(takes)}", "bold")
        show_line(entry["description"], indent=4)
    progress().note("\nRun one with: graphevent query NAME --param KEY=VALUE")


@command()
def query(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Leave it out to list the queries.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--param", "-p", metavar="KEY=VALUE", help="A parameter. May be repeated."),
    ] = None,
    cypher: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Run your own Cypher, read-only.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Let --cypher change the graph.")] = False,
    show: Annotated[
        bool, typer.Option("--show", help="Print the named query, to paste into Browser.")
    ] = False,
) -> None:
    """Run a named query or your own Cypher, or list the queries.

    Example: graphevent query co_attendees --param author=ana
    """
    parameters = _pairs(assignments or [])
    if show:
        if name is None or cypher is not None:
            raise InputError("--show prints a named query. Give its name, and no --cypher.")
        text = workspace().query_text(name, parameters).rstrip()
        show_result({"cypher": text}, text)
    elif name is None and cypher is None and not (parameters or write):
        _show_library()
    else:
        if cypher is not None:
            parameters = {key: _json_or_text(value) for key, value in parameters.items()}
        rows = workspace().query_rows(name, parameters, cypher=cypher, write=write)
        if not wants_json():
            shown = shortened if name else _exact
            rows = [
                {key: shown(value) for key, value in (_named(row) if name else row).items()} for row in rows
            ]
        # Most collections lack one of these throughout.
        lacking = [key for key in ("handles", "headline") if name and not any(row.get(key) for row in rows)]
        show_table(
            rows,
            [key for key in rows[0] if key not in lacking] if rows else None,
            empty="Done." if write else "",
        )
