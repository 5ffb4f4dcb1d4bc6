"""Removing a person or a post, and all that clusters and events took from them."""

import json
from collections.abc import Mapping, Sequence

from graphevent.counting import counted
from graphevent.errors import InputError, NotFoundError
from graphevent.graph.batches import refuse_foreign_links, write_rows
from graphevent.graph.connection import Row, Store
from graphevent.graph.frames import read_one
from graphevent.graph.schema import count_nodes, refuse_foreign_nodes
from graphevent.graph.state import read_note, read_state, unfinished
from graphevent.progress import Progress
from graphevent.stages.outcomes import Confirm, Forgotten
from graphevent.stages.regroup import finish_regroup
from graphevent.stages.repair import repair

# The ids of the "authors", "documents" and "comments" to forget.
Ids = dict[str, list[str]]


def forget(
    store: Store, asked: Mapping[str, Sequence[str]], confirm: Confirm | None, progress: Progress
) -> Forgotten:
    """Comments on a forgotten document go with it, and so does any author who is left with nothing.

    Whatever an interrupted `forget` had begun to delete goes too.
    """
    state = read_state(store)
    if not (any(asked.values()) or "forget" in state.unfinished):
        raise InputError("Say what to forget, with --author ID, --document ID or --comment ID.")
    state.require_ready_for("forget")
    refuse_foreign_nodes(store)
    ids, traces = _find(store, asked)
    emptied = read_one(store, "read/emptied_nodes", documents=traces["documents"])
    refuse_foreign_links(store, traces["authors"] + traces["documents"] + traces["comments"] + emptied)
    if confirm:
        confirm(
            f"This deletes {counted(len(traces['documents']), 'document')} and "
            f"{counted(len(traces['comments']), 'comment')}, counting others' comments on those documents, "
            "and cannot be undone."
        )
    finish_regroup(store, progress)
    authors_before = count_nodes(store)["Author"]
    with unfinished(store, "forget", forgetting=json.dumps(ids)):
        # Whatever is found through a post goes before that post, so that a rerun can still find the rest.
        write_rows(store, "write/drop_parents", traces["answers"])
        with progress.step("Forgetting", len(traces["comments"] + traces["documents"]), "posts") as advance:
            write_rows(store, "write/delete_posts", traces["comments"], advance)
            write_rows(store, "write/delete_posts", traces["documents"], advance)
        write_rows(store, "write/delete_lone_authors", ids["authors"])
        repair(store, "forget", progress)
    gone_authors = authors_before - count_nodes(store)["Author"]
    return Forgotten(len(traces["documents"]), len(traces["comments"]), gone_authors)


def _find(store: Store, asked: Mapping[str, Sequence[str]]) -> tuple[Ids, Row]:
    """The ids to forget, and their traces in the graph."""
    begun = {kind: set(names) for kind, names in json.loads(read_note(store, "forgetting") or "{}").items()}
    new = {kind: {name.encode(errors="replace").decode() for name in names} for kind, names in asked.items()}
    new["documents"] -= begun.get("documents", set())
    # A reply is a post to its author, so `--document` names one too, unless a document has that id.
    replies = new["documents"] - set(read_one(store, "read/document_ids", ids=sorted(new["documents"])))
    new |= {"documents": new["documents"] - replies, "comments": new["comments"] | replies}
    ids = {kind: sorted(names | begun.get(kind, set())) for kind, names in new.items()}
    (traces,) = store.read("read/traces", **ids)
    for kind, names in new.items():
        for name in sorted(names - begun.get(kind, set()) - set(traces[f"found_{kind}"])):
            noun = "document" if kind == "comments" and name in replies else kind.removesuffix("s")
            raise NotFoundError(f"There is no {noun} {name!r}, so nothing was deleted. Check the id.")
    return ids, traces
