"""The commands `export` and `methods`."""

from pathlib import Path
from typing import Annotated

import typer

from graphevent.cli.frame import command, progress, wants_json, workspace
from graphevent.cli.output import show_json, show_result, show_text
from graphevent.cli.report import SEARCHABLE, IncludePrivate, Keep, Pseudonymise, show_private
from graphevent.counting import counted
from graphevent.explore.wording import with_and
from graphevent.summaries.kinds import KINDS

_ONE = {"stories": "story"}


@command()
def export(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help=".csv, .xlsx, .parquet, .geojson, .graphml or .gexf")
    ],
    events: Annotated[
        bool, typer.Option("--events", help="Write the events, and not the documents.")
    ] = False,
    comments: Annotated[
        bool, typer.Option("--comments", help="Write the comments, and not the documents.")
    ] = False,
    only: Annotated[
        list[str] | None, typer.Option(metavar="EVENT", help="Keep only this event. May be repeated.")
    ] = None,
    kind: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"Keep only events of one kind: {', '.join(KINDS)}.")
    ] = None,
    columns: Annotated[
        str | None, typer.Option(metavar="A,B", help="Write only these columns, in this order.")
    ] = None,
    pseudonymise: Pseudonymise = False,
    keep: Keep = None,
    include_private: IncludePrivate = False,
) -> None:
    """Write the result as a table, a map or a graph.

    Example: graphevent export events.csv --events
    """
    written = workspace().export(
        file,
        events=events,
        comments=comments,
        only=only,
        kind=kind,
        columns=columns,
        pseudonymise=pseudonymise,
        keep=keep or (),
        include_private=include_private,
    )
    if pseudonymise and written.text_columns:
        progress().note(
            f"{SEARCHABLE} To leave it out, write a table with --columns, and none of "
            f"{', '.join(written.text_columns)}."
        )
    if wants_json():
        show_json(written)
        return
    counts = written.counts.items()
    amounts = with_and(
        [counted(count, _ONE.get(what, what.removesuffix("s")), what) for what, count in counts]
    )
    left_out = f" Left out for having no place: {written.without_place:,}." if written.without_place else ""
    show_text(f"Wrote {amounts} to {written.file}.{left_out}")
    show_private(written.private_documents, written.private_comments)


@command()
def methods() -> None:
    """Say how the events were found, for a paper.

    It gives the version, models, settings, counts and corrections, and what to cite.
    """
    found = workspace().methods()
    show_result(found, found["text"])
