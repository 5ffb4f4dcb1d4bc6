"""Removing a person or a post, and all that clusters and events took from them."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from graphevent.counting import counted
from graphevent.errors import InputError, NotFoundError
from graphevent.graph.authors import find_author
from graphevent.graph.batches import refuse_foreign_links, write_rows, write_until_done
from graphevent.graph.connection import Row, Store
from graphevent.graph.events import drop_ids_of_gone_events, hand_over
from graphevent.graph.frames import read_frame, read_one
from graphevent.graph.mutes import drop_mutes_of_the_gone
from graphevent.graph.needles import Needles, OweWipe
from graphevent.graph.rejects import is_in_rejects
from graphevent.graph.schema import count_nodes, refuse_foreign_nodes
from graphevent.graph.state import read_note, read_state, unfinished
from graphevent.progress import SILENT, Progress
from graphevent.stages.deleted_posts import remember_forgotten
from graphevent.stages.forget_backlog import Sought, forget_in_backlog, is_in_backlog
from graphevent.stages.outcomes import Confirm, Forgotten
from graphevent.stages.regroup import finish_regroup
from graphevent.stages.repair import repair

# The ids of the "authors", "documents" and "comments" to forget.
Ids = dict[str, list[str]]

_NAMES = ("id", "account", "handle", "display_name", "url")
_PARTICULARS = dict.fromkeys(("is_author", "is_document"), pl.Boolean) | dict.fromkeys(
    ("platform", *_NAMES, "title", "text"), pl.String
)
_POSTS = dict.fromkeys(("id", "author"), pl.String)
# What comes before the handle in the address of a person's page, with its platform. Several use the last.
_PROFILES = [
    *(["twitter", start] for start in ("/x.com/", ".x.com/", "/twitter.com/", ".twitter.com/")),
    *([platform, f"{platform}.com/"] for platform in ("instagram", "facebook")),
    *(["reddit", "reddit.com/user/"], ["reddit", "reddit.com/u/"]),
    *(["flickr", "flickr.com/photos/"], ["flickr", "flickr.com/people/"]),
    *(["telegram", "/t.me/"], ["bluesky", "bsky.app/profile/"], [None, "/@"]),
]


def forget(
    store: Store,
    workspace: Path,
    asked: Mapping[str, Sequence[str]],
    confirm: Confirm | None,
    progress: Progress,
    owe: OweWipe,
    *,
    private: bool = False,
) -> Forgotten:
    """Comments on a forgotten document go with it, and so does any author who is left with nothing.

    Whatever an interrupted `forget` had begun to delete goes too. A name that the graph lacks is no error
    if it is among the workspace's rejected rows, or in the backlog of a pipe.
    """
    state = read_state(store)
    asked = {kind: [name.encode(errors="replace").decode() for name in asked[kind]] for kind in asked}
    if not (any(asked.values()) or private or "forget" in state.unfinished):
        raise InputError("Say what to forget, with --author ID, --document ID, --comment ID or --private.")
    state.require_ready_for("forget again" if "forget" in state.unfinished else "forget")
    refuse_foreign_nodes(store)
    ids, traces = _find(store, workspace, asked, private)
    emptied = read_one(store, "read/emptied_nodes", documents=traces["documents"])
    refuse_foreign_links(store, traces["authors"] + traces["documents"] + traces["comments"] + emptied)
    if confirm:
        confirm(
            f"This deletes {counted(len(traces['documents']), 'document')} and "
            f"{counted(len(traces['comments']), 'comment')}, counting others' comments on those documents, "
            "and cannot be undone."
        )
    authors_before = count_nodes(store)["Author"]
    with unfinished(store, "forget", forgetting=json.dumps(ids | {"names": list(asked["authors"])})):
        posts = traces["documents"] + traces["comments"]
        remember_forgotten(store, read_frame(store, "read/post_authors", _POSTS, "nodes", posts))
        sought = _sought(_particulars(store, traces), asked, private)
        owe(sought.needles)
        if lines := forget_in_backlog(workspace, sought):
            progress.note(f"Removed {counted(lines, 'line')} that `watch -` had read and not yet stored.")
        erase(store, ids, traces, progress)
        repair(store, "forget", progress)
        drop_ids_of_gone_events(store)
    gone_authors = authors_before - count_nodes(store)["Author"]
    return Forgotten(len(traces["documents"]), len(traces["comments"]), gone_authors)


def find_traces(store: Store, ids: Ids) -> Row:
    return store.read("read/traces", **ids)[0]


def _particulars(store: Store, traces: Row) -> pl.DataFrame:
    nodes = traces["authors"] + traces["documents"] + traces["comments"]
    return read_frame(store, "read/particulars", _PARTICULARS, "nodes", nodes)


def _sought(gone: pl.DataFrame, asked: Mapping[str, Sequence[str]], private: bool) -> Sought:
    """By what the traces outside the graph are known."""
    people = gone.filter("is_author").select("id", "account", "handle").unpivot()["value"].drop_nulls()
    names = [name for names in (*gone[list(_NAMES)], *asked.values()) for name in names]
    posts = [*gone.filter(~pl.col("is_author"))["id"], *asked["documents"], *asked["comments"]]
    needles = Needles(names, [*gone["title"], *gone["text"]])
    return Sought([*people, *asked["authors"]], posts, needles, private)


def erase(store: Store, ids: Ids, traces: Row, progress: Progress = SILENT) -> None:
    """Delete the traces of these ids. The clusters that lose documents are left Stale."""
    gone = _particulars(store, traces)
    finish_regroup(store, progress)
    # Whatever is found through a post goes before that post, so that a rerun can still find the rest.
    _drop_references(store, gone)
    hand_over(store, [(id, None) for id in gone.filter("is_document")["id"]])
    write_rows(store, "write/drop_parents", traces["answers"])
    with progress.step("Forgetting", len(traces["comments"] + traces["documents"]), "posts") as advance:
        write_rows(store, "write/delete_posts", traces["comments"], advance)
        write_rows(store, "write/delete_posts", traces["documents"], advance)
    write_rows(store, "write/delete_lone_authors", ids["authors"])
    drop_mutes_of_the_gone(store)


def _drop_references(store: Store, gone: pl.DataFrame) -> None:
    people, posts = gone.filter("is_author"), gone.filter(~pl.col("is_author"))
    names = (pl.col("handle"), pl.coalesce("account", "id"))
    handles = pl.concat(people.select("platform", name=name.str.to_lowercase()) for name in names)
    handles = handles.drop_nulls("name").unique()
    write_until_done(
        store,
        "write/drop_references",
        handles=handles["name"].to_list(),
        people=(handles["platform"].fill_null("") + ":" + handles["name"]).to_list(),
        profiles=_PROFILES,
        ids=posts["id"].to_list(),
        urls=posts["url"].drop_nulls().to_list(),
    )


def _find(
    store: Store, workspace: Path, asked: Mapping[str, Sequence[str]], private: bool
) -> tuple[Ids, Row]:
    """The ids to forget, and their traces in the graph."""

    def is_in_files(name: str) -> bool:
        return is_in_rejects(workspace, name) or is_in_backlog(workspace, name)

    begun: Ids = defaultdict(list, json.loads(read_note(store, "forgetting") or "{}"))
    new = {kind: set(asked[kind]) - set(begun[kind]) for kind in asked}
    people, new["authors"] = sorted(new["authors"] - set(begun["names"])), set()
    for name in people:
        try:
            new["authors"].add(find_author(store, name, beyond_doubt=True))
        except NotFoundError as error:
            if not is_in_files(name):
                raise NotFoundError(f"{error} Nothing was deleted.") from None
    # A reply is a post to its author, so `--document` names one too, unless a document has that id.
    replies = new["documents"] - set(read_one(store, "read/document_ids", ids=sorted(new["documents"])))
    new |= {"documents": new["documents"] - replies, "comments": new["comments"] | replies}
    marked = store.read("read/private_ids")[0] if private else {}
    ids = {kind: sorted({*names, *begun[kind], *marked.get(kind, [])}) for kind, names in new.items()}
    traces = find_traces(store, ids)
    for name in sorted(new["comments"] - set(begun["comments"]) - set(traces["found_comments"])):
        if not is_in_files(name):
            noun = "document" if name in replies else "comment"
            raise NotFoundError(f"There is no {noun} {name!r}, so nothing was deleted. Check the id.")
    return ids, traces
