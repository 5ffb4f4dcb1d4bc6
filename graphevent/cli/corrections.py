"""The commands that correct events, and `forget`."""

from __future__ import annotations

from typing import Annotated

import typer

from graphevent.cli.confirm import Yes, asker
from graphevent.cli.frame import command, wants_json, workspace
from graphevent.cli.output import show_json, show_table, show_text
from graphevent.counting import counted

Event = Annotated[str, typer.Argument(metavar="EVENT", help="An event's id.", show_default=False)]


def _show(event: str, sentence: str) -> None:
    if wants_json():
        show_json({"event": event})
    else:
        show_text(sentence)


@command()
def join(
    one: Event, others: Annotated[list[str], typer.Argument(metavar="OTHER...", help="Other events' ids.")]
) -> None:
    """Make two or more events one.

    The oldest id stays, and the others resolve to it. Example: graphevent join e3f9a1c2b4d5e e77b0c9d1e2f3
    """
    event = workspace().join(one, *others)
    _show(event, f"Joined as {event}.")


@command()
def move(
    documents: Annotated[list[str], typer.Argument(metavar="DOCUMENT...", help="Documents' ids.")],
    to: Annotated[str, typer.Option("--to", metavar="EVENT|new", help="An event's id, or the word new.")],
) -> None:
    """Move documents to another event, or a new one.

    Example: graphevent move 4711 4712 --to new
    """
    event = workspace().move(documents, to=to)
    _show(event, f"Moved {counted(len(set(documents)), 'document')} to {event}.")


@command()
def detach(cluster: Annotated[str, typer.Argument(metavar="CLUSTER", help="A cluster's id.")]) -> None:
    """Take a cluster out of its event.

    It becomes an event of its own, which only `join` changes. Example: graphevent detach c77b0c9d1e2f3
    """
    event = workspace().detach(cluster)
    _show(event, f"{cluster} is now the event {event}.")


@command()
def rename(
    event: Event,
    name: Annotated[str, typer.Argument(metavar="NAME", help="An empty one brings back the computed name.")],
) -> None:
    """Give an event a name of your own.

    Example: graphevent rename e3f9a1c2b4d5e "Harbour festival"
    """
    event = workspace().rename(event, name)
    _show(event, f"Renamed {event}.")


@command()
def corrections() -> None:
    """List your corrections.

    Each has a number, which `undo` takes. Example: graphevent corrections
    """
    rows = workspace().corrections().to_dicts()
    if rows or wants_json():
        show_table(rows)
    else:
        show_text("There are no corrections.")


@command()
def undo(number: Annotated[int, typer.Argument(metavar="NUMBER", help="As `corrections` lists it.")]) -> None:
    """Take back one correction.

    Example: graphevent undo 3
    """
    events = workspace().undo(number)
    if wants_json():
        show_json({"events": events})
    else:
        show_text(f"Undid correction {number}. Its documents are in {counted(len(events), 'event')}.")


@command()
def forget(
    authors: Annotated[
        list[str] | None,
        typer.Option("--author", metavar="ID", help="All by this id or handle. May be repeated."),
    ] = None,
    documents: Annotated[
        list[str] | None,
        typer.Option(
            "--document",
            metavar="ID",
            help="This document; if none has the id, this comment. May be repeated.",
        ),
    ] = None,
    comments: Annotated[
        list[str] | None, typer.Option("--comment", metavar="ID", help="This comment. May be repeated.")
    ] = None,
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
    if wants_json():
        show_json(gone)
    else:
        posts = f"{counted(gone.documents, 'document')}, {counted(gone.comments, 'comment')}"
        show_text(f"Forgot {posts} and {counted(gone.authors, 'author')}.")
