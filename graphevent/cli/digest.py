"""The command `digest`."""

from __future__ import annotations

from typing import Annotated

import typer

from graphevent.cli.event_views import days, excerpt, headline, show_facts, show_line
from graphevent.cli.explore import Limit
from graphevent.cli.frame import command, session, wants_json
from graphevent.cli.output import show_json
from graphevent.explore.lookup import Row
from graphevent.summaries.kinds import EVENT_SCORE

_INDENT = len("developed ")


def read_digest(since: str | None, limit: int, least_score: float = EVENT_SCORE) -> list[Row]:
    from graphevent.explore.digest import digest

    with session().reading() as store:
        return digest(store, since, limit, least_score)


def show_digest(rows: list[Row]) -> None:
    for row in rows:
        show_line(row["name"], "bold", indent=_INDENT, lead=row["change"])
        if headline(row):
            show_line(headline(row), "italic", indent=_INDENT, clip=True)
        added = f"{row['documents']:,} documents" + (
            f" (+{row['added']:,})" if row["change"] != "new" else ""
        )
        show_facts([row["id"], days(row["start"], row["end"]), row["place"], added], "dim", indent=_INDENT)
        for development in row["developments"]:
            show_line(excerpt(development), indent=_INDENT + 2, lead=" " * _INDENT + "+", clip=True)


@command()
def digest(
    since: Annotated[
        str | None,
        typer.Option("--since", metavar="TIME", help="Posted from then on. [default: the last addition]"),
    ] = None,
    limit: Limit = 20,
    min_score: Annotated[
        float,
        typer.Option("--min-score", metavar="SCORE", help="With 0, also topics, albums and minor groups."),
    ] = EVENT_SCORE,
) -> None:
    """List what is new, grew or joined.

    Example: graphevent digest --since 2025-06-15
    """
    rows = read_digest(since, limit, min_score)
    if wants_json():
        show_json(rows)
    elif rows:
        show_digest(rows)
    else:
        nothing = "No event is new or has changed." if since is None else f"No event has posts since {since}."
        show_line(nothing + " --min-score 0 also lists lesser groups." * (min_score > 0))
