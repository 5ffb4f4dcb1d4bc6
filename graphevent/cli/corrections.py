"""The commands that correct events, and `forget`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from graphevent.cli.confirm import Yes, asker
from graphevent.cli.frame import command, wants_json, workspace
from graphevent.cli.output import show_result, show_table
from graphevent.cli.query import shortened
from graphevent.counting import counted

Event = Annotated[str, typer.Argument(metavar="EVENT", help="An event's id.", show_default=False)]


@command()
def join(
    one: Event, others: Annotated[list[str], typer.Argument(metavar="OTHER...", help="Other events' ids.")]
) -> None:
    """Make two or more events one.

    The oldest id stays, unless it is a lone post's, and the others resolve to it.
    Example: graphevent join e3f9a1c2b4d5e e77b0c9d1e2f3
    """
    event = workspace().join(one, *others)
    show_result({"event": event}, f"Joined as {event}.")


@command()
def move(
    documents: Annotated[list[str], typer.Argument(metavar="DOCUMENT...", help="Documents' ids.")],
    to: Annotated[str, typer.Option("--to", metavar="EVENT|new", help="An event's id, or the word new.")],
) -> None:
    """Move documents to another event, or a new one.

    Example: graphevent move 4711 4712 --to new
    """
    event = workspace().move(documents, to=to)
    show_result({"event": event}, f"Moved {counted(len(set(documents)), 'document')} to {event}.")


@command()
def detach(cluster: Annotated[str, typer.Argument(metavar="CLUSTER", help="A cluster's id.")]) -> None:
    """Take a cluster out of its event.

    It becomes an event of its own, which only `join` changes. Example: graphevent detach c77b0c9d1e2f3
    """
    event = workspace().detach(cluster)
    show_result({"event": event}, f"{cluster} is now the event {event}.")


@command()
def rename(
    event: Event,
    name: Annotated[str, typer.Argument(metavar="NAME", help="An empty one brings back the computed name.")],
) -> None:
    """Give an event a name of your own.

    Example: graphevent rename e3f9a1c2b4d5e "Harbour festival"
    """
    event = workspace().rename(event, name)
    show_result({"event": event}, f"Renamed {event}.")


@command()
def correct(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An export that you edited: CSV or Excel.")],
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The encoding of a CSV file, if it is misjudged: cp1252."),
    ] = None,
    yes: Yes = False,
) -> None:
    """Apply the edits in an exported table.

    It reads changed event_id and event_name cells, and asks first. Example: graphevent correct review.xlsx
    """
    done = workspace().correct(file, encoding=encoding, confirm=asker(yes, "changed"))
    changed = f"Moved {counted(done.moved, 'document')} and named {counted(done.renamed, 'event')}."
    nothing = "Nothing to change: no event_id or event_name was edited, or the edits hold already."
    show_result(done, changed if done.events else nothing)


def _repeated(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{help} May be repeated.")


@command()
def mute(
    words: Annotated[
        list[str] | None, _repeated("--word", "TEXT", "Events with this in their name or keywords.")
    ] = None,
    authors: Annotated[
        list[str] | None, _repeated("--author", "ID", "Events that are mostly by this id or handle.")
    ] = None,
    events: Annotated[list[str] | None, _repeated("--event", "ID", "This event.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Lift these mutes.")] = False,
) -> None:
    """Keep a word, author or event out of the rankings.

    Nothing is deleted. Example: graphevent mute --word nowplaying
    """
    changed = workspace().mute(word=words or [], author=authors or [], event=events or [], undo=undo)
    done = "Unmuted. Back in the rankings" if undo else "Muted. Newly out of the rankings"
    show_result({"events": changed}, f"{done}: {counted(len(changed), 'event')}.")


@command()
def corrections() -> None:
    """List your corrections.

    Each has a number, which `undo` takes. Example: graphevent corrections
    """
    rows = workspace().corrections().to_dicts()
    shown = rows if wants_json() else [row | {"events": shortened(row["events"])} for row in rows]
    show_table(shown, empty="There are no corrections.")


@command()
def undo(number: Annotated[int, typer.Argument(metavar="NUMBER", help="As `corrections` lists it.")]) -> None:
    """Take back one correction.

    Example: graphevent undo 3
    """
    events = workspace().undo(number)
    show_result(
        {"events": events}, f"Undid correction {number}. It concerned {counted(len(events), 'event')}."
    )


@command()
def forget(
    authors: Annotated[list[str] | None, _repeated("--author", "ID", "All by this id or handle.")] = None,
    documents: Annotated[
        list[str] | None, _repeated("--document", "ID", "This document; if none has the id, this comment.")
    ] = None,
    comments: Annotated[list[str] | None, _repeated("--comment", "ID", "This comment.")] = None,
    private: Annotated[bool, typer.Option("--private", help="All posts that are marked as private.")] = False,
    yes: Yes = False,
) -> None:
    """Delete a person's data, or one post.

    Names, keywords and summaries are rebuilt without it. Example: graphevent forget --author ana
    """
    gone = workspace().forget(
        author=authors or [],
        document=documents or [],
        comment=comments or [],
        private=private,
        confirm=asker(yes),
    )
    posts = f"{counted(gone.documents, 'document')}, {counted(gone.comments, 'comment')}"
    show_result(gone, f"Forgot {posts} and {counted(gone.authors, 'author')}.")
