"""The commands `stories` and `timeline`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from graphevent.cli.event_views import day, days, excerpt, headline, show_facts, show_line, size
from graphevent.cli.explore import Limit
from graphevent.cli.frame import command, progress, session, wants_json, workspace
from graphevent.cli.output import console, show_json, show_result
from graphevent.cli.report import SEARCHABLE, IncludePrivate, Keep, Pseudonymise, Timezone
from graphevent.counting import counted
from graphevent.explore.lookup import Row
from graphevent.explore.timeline import list_stories, read_timeline
from graphevent.explore.wording import person


@command()
def stories(limit: Limit = 20) -> None:
    """List the stories: events of one affair."""
    with session().reading_levels() as store:
        found = list_stories(store, limit)
    if wants_json():
        show_json(found)
        return
    for story in found:
        _show_subject(story)
        show_line()
    if not found:
        show_line("No story: no two events here are about one affair. `graphevent events` lists them.")
    elif console().is_terminal:
        progress().note(f"Read one with: graphevent timeline {found[0]['id']}")


@command()
def timeline(
    id: Annotated[str, typer.Argument(metavar="ID", help="An event or a story.")],
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit", "-n", metavar="N", help="At most this many. [default: 40, or 20 in a figure]"
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.svg", help="Draw it as a figure.")] = None,
    timezone: Timezone = "UTC",
    pseudonymise: Pseudonymise = False,
    keep: Keep = None,
    include_private: IncludePrivate = False,
) -> None:
    """Tell how an event or a story unfolded.

    It lists the main developments in order of time, each with its first post.
    Example: graphevent timeline e3f9a1c2b4d5e --out figure.svg
    """
    if out or pseudonymise or keep:
        drawn = workspace().timeline(
            id,
            limit,
            out=out,
            timezone=timezone,
            pseudonymise=pseudonymise,
            keep=keep or (),
            include_private=include_private,
        )
        if pseudonymise:
            progress().note(SEARCHABLE)
        show_result(drawn, f"Drew {counted(drawn.height, 'development')} in {out}.")
        return
    from zoneinfo import ZoneInfo

    from graphevent.explore.zones import zone_name

    zone = ZoneInfo(zone_name(timezone))
    with session().reading_levels() as store:
        subject, rows = read_timeline(store, id, limit)
    if subject["id"] != id:
        progress().note(f"{id} is part of {subject['id']}.")
    if wants_json():
        show_json(rows)
        return
    for row in (subject, *rows):
        row |= {side: row[side].astimezone(zone) for side in ("start", "end")}
    _show_subject(subject)
    if subject.get("story_id"):
        show_line(f"For what came before and after: graphevent timeline {subject['story_id']}", "dim")
    last_day = None
    for row in rows:
        if day(row["start"]) != last_day:
            show_line()
            show_line(f"{(last_day := day(row['start']))} ({zone})", "bold")
        _show_development(row)
    if len(rows) < subject["developments"]:
        show_line()
        show_line(
            f"The main {len(rows):,} of {subject['developments']:,} developments. --limit shows more.", "dim"
        )


def _show_subject(subject: Row) -> None:
    show_line(subject["name"], "bold")
    if headline(subject):
        show_line(headline(subject), "italic")
    events = "events" in subject and counted(subject["events"], "event")
    show_facts(
        [subject["id"], days(subject["start"], subject["end"]), events, size({"authors": 0} | subject)], "dim"
    )


def _show_development(row: Row) -> None:
    show_line(excerpt(row["headline"] or row["name"]), indent=9, lead=f"  {row['start']:%H:%M}")
    first = f"{person(row['first_author'], row['first_handle'])} in " * bool(row["first_author"])
    show_facts([size(row), f"first: {first}{row['first_document']}", row["id"]], "dim", indent=9)
