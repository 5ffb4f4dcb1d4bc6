"""The commands `explain` and `browse`."""

from __future__ import annotations

from typing import Annotated

import typer

from graphevent.cli.event_views import excerpt, show_facts, show_heading, show_line
from graphevent.cli.frame import command, wants_json, workspace
from graphevent.cli.output import cell, show_json, show_text
from graphevent.counting import counted
from graphevent.explore.lookup import Row
from graphevent.explore.wording import chance

_MOST_MERGES_SHOWN = 40
_FIELD_WIDTH = 13


@command()
def explain(
    id: Annotated[
        str, typer.Argument(metavar="ID", help="A post, a cluster, a development, an event or a story.")
    ],
    other: Annotated[str | None, typer.Argument(metavar="OTHER", help="A second one.")] = None,
) -> None:
    """Say why posts are together or apart.

    With one id, how it came to its event. With two, what joins or parts them.
    """
    found = workspace().explain(id, other)
    if wants_json():
        show_json(found)
        return
    for reason in found["reasons"]:
        show_line(reason)
    if found.get("fields"):
        others = found.get("compared_with")
        group = "development" if found["about"] == "development" else "cluster"
        show_heading(
            f"Compared with {counted(others, 'other document')} of the {group}"
            if others
            else f"{id} beside {other}"
        )
        for row in found["fields"]:
            show_line(f"{row['field']:<{_FIELD_WIDTH}}{excerpt(cell(row['value']))}", indent=2, clip=True)
            show_line(row["summary"], "green", indent=2 + _FIELD_WIDTH)
    if merges := found.get("merges"):
        show_heading("Merges")
        for merge in merges[:_MOST_MERGES_SHOWN]:
            _show_merge(merge)
        if len(merges) > _MOST_MERGES_SHOWN:
            show_line(f"and {len(merges) - _MOST_MERGES_SHOWN:,} more, which --json lists", indent=2)


def _show_merge(merge: Row) -> None:
    joined = f"{merge['cluster']} ({counted(merge['documents'], 'document')}) joined {merge['partner']}"
    if merge["probability"] is None:
        how = "by a correction" if merge["corrected"] else "through a cluster that has since left"
        show_line(f"{joined} {how}", indent=2)
        return
    # A stray that is older than its new event is the partner, so neither of the two is called the stray.
    when = "after the rounds, when strays were placed" if merge["stray"] else f"in round {merge['round']}"
    show_line(f"{joined} {when}", indent=2)
    facts = [
        f"probability {chance(merge['probability'])}",
        merge["similarity"] is not None and f"similarity {merge['similarity']:.2f}",
        merge["comments"] and counted(merge["comments"], "comment"),
        merge["mutual"] and counted(merge["mutual"], "mutual pair"),
    ]
    show_facts(facts, "green", indent=4)
    for comment in merge["examples"]:
        said = f"“{excerpt(comment['text'])}”" if comment["text"] else f"a {comment['kind']}"
        show_line(f"{comment['commenter']} to {comment['author']}: {said}", "dim", indent=4, clip=True)


@command()
def browse(
    event: Annotated[str | None, typer.Argument(metavar="EVENT", help="By default, the best.")] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
) -> None:
    """Draw an event in Neo4j Browser."""
    link = workspace().browse(event, open=not no_open)
    if wants_json():
        show_json(link)
        return
    password = (
        f"the password in {link.password_file}" if link.password_file else "the password in NEO4J_PASSWORD"
    )
    steps = [
        f"{'Opened' if link.opened else 'Open'} {link.url}",
        f"Sign in as {link.username}, with {password}",
        "Run the query that waits in the editor: press its blue arrow, or Ctrl+Enter.",
    ]
    if link.style_file:
        steps.append(
            "For our colours and saved queries, drop these two on the page, once:\n"
            f"   {link.style_file}\n   {link.queries_file}"
        )
    show_line(f"To draw “{link.name}” ({link.event}) in Neo4j Browser:", "bold")
    for number, step in enumerate(steps, 1):
        show_text(f"{number}. {step}")
    if not link.password_file:
        show_line("If that server's Browser is at another address, name it in NEO4J_BROWSER_URL.")
    elif not workspace().status().pinned:
        show_line("The server stops after half an hour unused. `graphevent db start` keeps it up.")
