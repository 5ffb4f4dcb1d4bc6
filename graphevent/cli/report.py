"""The command `report`."""

from pathlib import Path
from typing import Annotated

import typer

from graphevent.cli.frame import command, progress, wants_json, workspace
from graphevent.cli.output import show_json, show_text
from graphevent.counting import counted
from graphevent.report.outcome import DEFAULT_EVENTS

IncludePrivate = Annotated[
    bool, typer.Option("--include-private", help="Also write posts that are not public.")
]
Pseudonymise = Annotated[
    bool,
    typer.Option("--pseudonymise", help="Replace people and ids, drop links, and coarsen places."),
]
Keep = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A public name that --pseudonymise leaves in text. May be repeated."),
]
Timezone = Annotated[str, typer.Option(metavar="ZONE", help="Show times in this zone, as in Europe/Paris.")]
SEARCHABLE = "Quoted text can still be searched for, which leads to its author."


def show_private(documents: int, comments: int) -> None:
    amounts = [
        counted(count, noun) for count, noun in ((documents, "document"), (comments, "comment")) if count
    ]
    if amounts:
        show_text(f"Left out as private: {' and '.join(amounts)}. --include-private writes them too.")


@command()
def report(
    file: Annotated[Path, typer.Argument(metavar="FILE.html", help="The page to write.")],
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The page's heading.")] = None,
    limit: Annotated[
        int, typer.Option("--limit", "-n", metavar="N", help="List the best N events.")
    ] = DEFAULT_EVENTS,
    timezone: Timezone = "UTC",
    digest: Annotated[bool, typer.Option("--digest", help="Open on what the last addition changed.")] = False,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Open on what was posted from then on.")
    ] = None,
    pseudonymise: Pseudonymise = False,
    keep: Keep = None,
    include_private: IncludePrivate = False,
) -> None:
    """Write the events as one offline web page.

    Example: graphevent report lyon.html --title "Lyon in photographs"
    """
    written = workspace().report(
        file,
        title=title,
        limit=limit,
        timezone=timezone,
        digest=digest,
        since=since,
        pseudonymise=pseudonymise,
        keep=keep or (),
        include_private=include_private,
    )
    if pseudonymise:
        progress().note(f"{SEARCHABLE} `graphevent export --columns` writes a table without it.")
    if wants_json():
        show_json(written)
        return
    replies = f" with {written.replies:,} of their replies" if written.replies else ""
    show_text(
        f"Wrote {counted(written.events, 'event')} and {counted(written.documents, 'document')}{replies} "
        f"to {written.file} ({written.bytes / 1e6:.1f} MB)."
    )
    if written.documents_left_out:
        show_text(
            f"Left out: {counted(written.events_left_out, 'event')} and "
            f"{counted(written.documents_left_out, 'document')}. `graphevent export` writes them all."
        )
    show_private(written.private_documents, written.private_comments)
