"""The commands `join`, `detach`, `rename` and `forget`."""

from __future__ import annotations

from typing import Annotated

import typer

from graphevent.cli.confirm import Yes, asker
from graphevent.cli.frame import command, wants_json, workspace
from graphevent.cli.output import show_json, show_text
from graphevent.counting import counted

Event = Annotated[str, typer.Argument(metavar="EVENT", help="An event's id.", show_default=False)]


def _show(event: str, sentence: str) -> None:
    if wants_json():
        show_json({"event": event})
    else:
        show_text(sentence)


@command()
def join(
    one: Event, other: Annotated[str, typer.Argument(metavar="OTHER", help="Another event's id.")]
) -> None:
    """Make two events one, for good.

    The older id stays, and the other resolves to it. Example: graphevent join e3f9a1c2b4d5e e77b0c9d1e2f3
    """
    event = workspace().join(one, other)
    _show(event, f"Joined as {event}.")


@command()
def detach(cluster: Annotated[str, typer.Argument(metavar="CLUSTER", help="A cluster's id.")]) -> None:
    """Take a cluster out of its event, for good.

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
