"""The commands `events`, `event`, `author` and `search`. They print plain rows, to spare importing polars."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from graphevent.cli.event_views import (
    day,
    excerpt,
    headline,
    show_events,
    show_facts,
    show_heading,
    show_line,
    size,
    who,
)
from graphevent.cli.frame import command, progress, session, wants_json, with_options, workspace
from graphevent.cli.output import console, show_json, show_table
from graphevent.counting import counted
from graphevent.explore.lookup import Row
from graphevent.explore.wording import person
from graphevent.summaries.kinds import KINDS

if TYPE_CHECKING:
    from graphevent.explore.listing import EventFilter
    from graphevent.workspace import Workspace

Limit = Annotated[int, typer.Option("--limit", "-n", metavar="N", help="Show at most this many.")]

NO_CLEAR_EVENT = (
    "No clear event in this collection: nowhere do several people post about the same unusual thing at once."
)
_BAR_WIDTH = 40
_POST_HEADINGS = {
    "first": "First to post",
    "most_reposted": "Most reposted",
    "most_discussed": "Most discussed",
}


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


def _filter_options(
    since: Annotated[
        str | None, _option("TIME", "Not over before: 2012, 2012-12 or 2012-12-08 (UTC).")
    ] = None,
    until: Annotated[
        str | None, _option("TIME", "Begun by the end of this year, month, day or time.")
    ] = None,
    near: Annotated[str | None, _option("PLACE", "Near a town, or LATITUDE,LONGITUDE.")] = None,
    km: Annotated[float | None, _option("DISTANCE", "How near. [default: 25]")] = None,
    author: Annotated[str | None, _option("NAME", "In which this author posted: an id or a handle.")] = None,
    kind: Annotated[str | None, _option("NAME", f"One of {', '.join(KINDS)}.")] = None,
    min_documents: Annotated[int | None, _option("N", "With at least this many documents.")] = None,
    max_documents: Annotated[int | None, _option("N", "With at most this many documents.")] = None,
    min_authors: Annotated[int | None, _option("N", "With at least this many authors.")] = None,
    max_authors: Annotated[int | None, _option("N", "With at most this many authors.")] = None,
) -> Any:
    from graphevent.explore.listing import EventFilter

    sizes = min_documents, max_documents, min_authors, max_authors
    return EventFilter(since, until, near, km, author, kind, *sizes)


def show_top_events(
    limit: int = 10, wanted: EventFilter | None = None, place: Workspace | None = None, sort: str = "score"
) -> None:
    """Print the best events of `place`, by default the command's workspace, as `run` does last."""
    from graphevent.explore.listing import EventFilter, is_clear, list_events

    place = place or workspace()
    with session(place).reading() as store:
        found = list_events(store, wanted or EventFilter(), limit, sort)
    unclear = not wanted and sort != "size" and not any(map(is_clear, found))
    if wants_json():
        if unclear:
            progress().note(NO_CLEAR_EVENT)
        show_json(found)
        return
    if unclear:
        show_line(NO_CLEAR_EVENT + (" These groups come closest:" if found else ""), "bold")
        show_line()
    if found:
        show_events(found)
        if console().is_terminal and place is workspace():
            progress().note(f"\nLook closer with: graphevent event {found[0]['id']}")
    elif wanted:
        show_line("No event passes these filters.")


@command()
@with_options(_filter_options, into="wanted")
def events(
    wanted: Any,
    limit: Limit = 20,
    sort: Annotated[
        str, _option("ORDER", "score, size, or time: the best, in order of time. [default: score]")
    ] = "score",
) -> None:
    """List the events, best first.

    Example: graphevent events --near Lyon --since 2012 --min-authors 3
    """
    show_top_events(limit, wanted, sort=sort)


def note_successor(asked: str, found: str) -> None:
    if asked != found:
        progress().note(f"{asked} is part of the event {found}.")


@command()
def event(id: Annotated[str, typer.Argument(metavar="ID", help="As `events` shows it.")]) -> None:
    """Show an event's timeline, people, posts and links."""
    from graphevent.explore.details import event_details

    with session().reading() as store:
        found = event_details(store, id)
    note_successor(id, found["id"])
    if wants_json():
        show_json(found)
        return
    start, end = found["start"], found["end"]
    point = "" if found["latitude"] is None else f"({found['latitude']:.4f}, {found['longitude']:.4f})"
    comments = found["comments"] and counted(found["comments"], "comment")
    last_day = "" if start.date() == end.date() else f"{day(end)} "
    show_line(found["name"], "bold")
    if headline(found):
        show_facts([headline(found), found["headline_document"]], "italic")
    for facts in (
        [found["id"], found["kind"], f"score {found['score']:.1f}"],
        [f"{day(start)} {start:%H:%M} to {last_day}{end:%H:%M} UTC"],
        [" ".join(filter(None, (found["place"], point)))],
        [size(found), comments, counted(found["clusters"], "cluster")],
        [found["keywords"] and "Keywords: " + ", ".join(found["keywords"])],
    ):
        show_facts(facts)
    estimated = " (estimated from a sample)" if found["estimated"] else ""
    show_heading(f"Timeline{estimated}")
    _show_timeline(found)
    if found["top_authors"]:
        show_heading(f"Most active authors{estimated}")
        show_facts((f"{who(row)} {row['documents']:,}" for row in found["top_authors"]), indent=2)
    _show_people_and_links(found)
    show_heading("Examples")
    for document in found["examples"]:
        show_document(document)


def _show_people_and_links(event: Row) -> None:
    replies: dict[str, list[Row]] = {}
    for row in event["best_replies"]:
        replies.setdefault(row["document"], []).append(row)
    for name, heading in _POST_HEADINGS.items():
        if event[name]:
            show_heading(heading)
        for post in event[name]:
            show_document(post)
            # A post that is in both lists has its replies under the first.
            for reply in replies.pop(post["id"], []) if name != "first" else ():
                said = f"{who(reply)}: " * bool(reply["author"]) + excerpt(reply["text"])
                show_line(f"> {said}", "italic", indent=4)
    for name in ("link", "domain"):
        if event[f"{name}s"]:
            show_heading(f"Top {name}s")
        for row in event[f"{name}s"]:
            show_line(f"{row['documents']:>5,}  {row[name]}", indent=2)


def show_document(document: Row) -> None:
    texts = dict.fromkeys(filter(None, (document["title"], document["description"])))
    show_line(excerpt(" — ".join(texts) or ", ".join(document["tags"] or ())) or "(no text)", indent=2)
    moment = document["taken_at"] or document["uploaded_at"]
    counts = [
        f"{document[many]:,} {one if document[many] == 1 else many}"
        for one, many in (("repost", "reposts"), ("reply", "replies"), ("like", "likes"))
        if document.get(many)
    ]
    facts = (document["id"], who(document), f"{day(moment)} {moment:%H:%M}", *counts, document["url"])
    show_facts(facts, "dim", indent=4)


def _show_timeline(event: Row) -> None:
    rows, last_day = [], None
    for period in event["timeline"]:
        start = period["start"]
        label = "" if day(start) == last_day else day(start)
        rows.append(
            (label + (f" {start:%H:%M}" if event["period_minutes"] < 24 * 60 else ""), period["documents"])
        )
        last_day = day(start)
    rows = [("earlier", event["earlier"])] * bool(event["earlier"]) + rows
    rows += [("later", event["later"])] * bool(event["later"])
    label_width, most = max(len(label) for label, _ in rows), max(1, *(count for _, count in rows))
    room = max(1, min(_BAR_WIDTH, console().width - label_width - 14))
    block = "#" if console().options.ascii_only else "█"
    for label, count in rows:
        bar = block * -(-count * room // most)
        show_line(f"{label:>{label_width}}  " + (f"{bar} {count:,}" if count else ""), indent=2, clip=True)


@command()
def author(
    id: Annotated[str, typer.Argument(metavar="NAME", help="An id or a handle, as `event` shows it.")],
    limit: Limit = 10,
) -> None:
    """Show an author's events, and whom they meet there."""
    from graphevent.explore.details import author_details

    with session().reading() as store:
        found = author_details(store, id, limit)
    if wants_json():
        show_json(found)
        return
    show_line(who(found | {"author": found["id"]}), "bold")
    show_facts([found["platform"], found["handle"] and f"id {found['id']}"])
    posted = f"{counted(found['documents'], 'document')} in {counted(found['event_count'], 'event')}"
    show_line(f"{posted} · {counted(found['comments'], 'comment')} written")
    if not found["events"]:
        return
    show_heading("Events" + (f" (the best {limit:,})" if found["event_count"] > limit else ""))
    show_events(found["events"], {"posted": "{:,} theirs"})
    show_heading(
        "Whom they meet there" + (" (from a part of those events' documents)" if found["partial"] else "")
    )
    companions = [row | {"author": who(row)} for row in found["companions"]]
    show_table(companions, ["author", "events", "documents"], empty="Nobody else posted in them.")


@command()
def search(
    words: Annotated[list[str], typer.Argument(metavar="TEXT", help="Words that must all occur.")],
    limit: Limit = 10,
) -> None:
    """Find events by their words and links.

    It reads documents and comments. Case and accents don't matter, and punctuation is never syntax. A domain
    finds the posts that link to it. Example: graphevent search zombie walk
    """
    from graphevent.explore.search import search_events

    with session().reading() as store:
        found = search_events(store, " ".join(words), limit, progress())
    if wants_json():
        show_json(found)
    elif found:
        counts = {"matches": "{:,} matching", "matching_comments": "{:,} in comments"}
        show_events(found, counts, _best_match)
    else:
        show_line("Nothing has all of these words. Try fewer, or another spelling.")


def _best_match(row: Row) -> str:
    by = f"{person(row['author'], row['handle'])} " * bool(row["author"]) + "in a comment " * bool(
        row["comment"]
    )
    return row["text"] and f"{by}“{excerpt(row['text'])}”"
