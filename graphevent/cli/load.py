"""The command `load`, and the options and summary that it shares with `run`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graphevent.cli.frame import command, progress, with_options, workspace
from graphevent.cli.output import show_result
from graphevent.counting import counted
from graphevent.errors import InputError
from graphevent.readers.options import DATE_ORDERS, FORMAT_NAMES

if TYPE_CHECKING:
    from graphevent.stages.load_summary import LoadSummary

Files = Annotated[
    list[Path] | None,
    typer.Argument(metavar="FILE", help="Exports, tables or folders of them.", show_default=False),
]

_MOST_SOURCES_SHOWN = 8


def _option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


def load_options(
    comments: Annotated[
        list[Path] | None, _option("--comments", "FILE", "A table of comments. May be repeated.")
    ] = None,
    labels: Annotated[Path | None, _option("--labels", "FILE", "The true event of each document.")] = None,
    format: Annotated[
        str | None, _option("--format", "NAME", f"Overrides recognition: {', '.join(FORMAT_NAMES)}.")
    ] = None,
    mappings: Annotated[
        list[str] | None, _option("--map", "FIELD=COLUMN", "Read a field from this column. May be repeated.")
    ] = None,
    prefix: Annotated[
        str, _option("--prefix", "TEXT", "Put before every id, to keep two sources apart.")
    ] = "",
    timezone: Annotated[
        str | None,
        _option("--timezone", "ZONE", "The zone of times with no offset, if not UTC: Europe/Paris."),
    ] = None,
    date_order: Annotated[
        str | None, _option("--date-order", "ORDER", f"How to read 01/02/2024: {', '.join(DATE_ORDERS)}.")
    ] = None,
    encoding: Annotated[
        str | None, _option("--encoding", "NAME", "The encoding of text files, if it is misjudged: cp1252.")
    ] = None,
    include_private: Annotated[
        bool, typer.Option("--include-private", help="Also load posts that are not public. Never messages.")
    ] = False,
) -> dict[str, Any]:
    """The keyword arguments of `Workspace.load`. Use as `@with_options(load_options, into="options")`."""
    mapping = {}
    for pair in mappings or []:
        field, equals, column = pair.partition("=")
        if not equals or not field:
            raise InputError(f"--map takes FIELD=COLUMN, as in --map author=user_name; got {pair!r}.")
        mapping[field.strip()] = column
    return {
        "comments": comments,
        "labels": labels,
        "format": format,
        "mapping": mapping,
        "prefix": prefix,
        "timezone": timezone,
        "date_order": date_order,
        "encoding": encoding,
        "include_private": include_private,
    }


def describe_sources(summary: LoadSummary) -> Iterator[str]:
    """What was understood of each source. Of very many, only those with something to remark."""
    said: set[str] = set()
    unlisted = 0
    for number, source in enumerate(summary.sources):
        # A skipped file may be one that the user meant to load, so it is always named.
        is_shown = number < _MOST_SOURCES_SHOWN or source.format == "skipped"
        notes = [note for note in source.notes if is_shown or note not in said]
        if not (is_shown or notes or source.rejected or summary.dry_run):
            unlisted += 1
            continue
        rows = "" if source.format in ("skipped", "labels") else f", {counted(source.rows, 'row')}"
        yield f"{source.source}: {source.format}{rows}"
        if source.understood:
            # As --map and the manual call them.
            public = {"label": "event"} | ({"parent": "document"} if not source.documents else {})
            named = ((public.get(field, field), column) for field, column in source.understood.items())
            fields = (field if field == column else f"{field}={column}" for field, column in named)
            yield f"  fields: {', '.join(fields)}"
        yield from (f"  {note}" for note in notes)
        said.update(notes)
    if unlisted:
        yield f"and {counted(unlisted, 'more file')}, which `load --dry-run` lists"


def describe_outcome(summary: LoadSummary) -> Iterator[str]:
    others = {
        "updated": summary.updated,
        "already there": summary.unchanged,
        "repeated": summary.repeated,
        "not a post": summary.not_posts,
        "rejected": summary.rejected,
        "left out as private": summary.private,
        "deleted at the source": summary.deleted,
    }
    rest = "".join(f"; {number:,} {what}" for what, number in others.items() if number)
    posts = f"{counted(summary.documents, 'document')} and {counted(summary.comments, 'comment')}"
    if summary.dry_run:
        yield f"Read {counted(summary.rows, 'row')}: {posts}{rest}. Nothing was loaded (dry run)."
        yield "Any replies count as documents until a load finds their threads."
    else:
        yield f"Read {counted(summary.rows, 'row')}: loaded {posts}{rest}."
    if summary.orphans:
        yield f"Kept as documents until their parents come: {counted(summary.orphans, 'reply', 'replies')}."
    if summary.waiting:
        yield f"Waiting for documents that are not loaded: {counted(summary.waiting, 'comment')}."
    if summary.attached:
        yield f"Attached to their documents at last: {counted(summary.attached, 'earlier comment')}."
    if summary.dissolved:
        events = counted(len(summary.dissolved), "event")
        yield f"Made only of such replies, and now part of the events that they answer: {events}."
    for event in summary.dissolved:
        if event.name:
            fate = "passes to" if event.passes_name else "is not given to"
            yield f'  The name "{event.name}" of {event.event} {fate} the event of document {event.document}.'
    if summary.removed:
        yield f"Removed from the graph, as the source has deleted them: {counted(summary.removed, 'post')}."
    if summary.marked_private:
        yield (
            f"Marked as private: {counted(summary.marked_private, 'earlier post')}. Reports and exports "
            "leave them out, and `graphevent forget --private` deletes them."
        )
    for name in summary.partial_loads:
        yield (
            f"The load of {name} was interrupted, and some of it is missing. "
            "Load it again, or drop this reminder with `graphevent load --abandon`."
        )
    if summary.rejects:
        yield f"Each rejected row and its reason is in {summary.rejects}"


def note_load(summary: LoadSummary) -> None:
    """Tell of a load on standard error, for a command whose result is something else."""
    progress().note("\n".join([*describe_sources(summary), *describe_outcome(summary)]))


@command()
@with_options(load_options, into="options")
def load(
    options: dict[str, Any],
    files: Files = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what was understood, and load nothing.")
    ] = False,
    abandon: Annotated[
        bool, typer.Option("--abandon", help="Stop waiting for the rest of interrupted loads.")
    ] = False,
) -> None:
    """Add posts and comments to the graph.

    Loading a file twice changes nothing. Example: graphevent load photos.csv --comments comments.csv
    """
    summary = workspace().load(files or [], **options, dry_run=dry_run, abandon=abandon)
    show_result(summary, *describe_sources(summary), *describe_outcome(summary))
