"""Removing a person or a post, and all that clusters and events took from them."""

from collections.abc import Sequence

from graphevent.counting import counted
from graphevent.errors import InputError, NotFoundError, NotReadyError
from graphevent.pipeline.outcomes import Confirm, Forgotten
from graphevent.pipeline.regroup import finish_regroup
from graphevent.pipeline.repair import repair
from graphevent.progress import Progress
from graphevent.store.batches import refuse_foreign_links, write_rows
from graphevent.store.connection import Store
from graphevent.store.frames import read_one
from graphevent.store.metadata import read_metadata, unfinished
from graphevent.store.schema import count_nodes


def forget(
    store: Store,
    authors: Sequence[str],
    documents: Sequence[str],
    confirm: Confirm | None,
    progress: Progress,
) -> Forgotten:
    """Comments on a forgotten document go with it, and so does any author who is left with nothing."""
    if not (authors or documents):
        raise InputError("Say what to forget, with --author ID or --document ID.")
    metadata = read_metadata(store)
    if metadata.get("resetting"):
        raise NotReadyError("The last `graphevent cluster --reset` was interrupted. Run it again first.")
    authors, documents = (
        [name.encode(errors="replace").decode() for name in names] for names in (authors, documents)
    )
    (traces,) = store.read("read/traces", authors=authors, documents=documents)
    # What an interrupted run has deleted is not missed.
    if "forget" not in metadata.get("unfinished", []):
        for kind, names in (("author", authors), ("document", documents)):
            for name in sorted(set(names) - set(traces[f"found_{kind}s"])):
                raise NotFoundError(f"There is no {kind} {name!r}, so nothing was deleted. Check the id.")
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
    with unfinished(store, "forget"):
        # Comments first and authors last, so that a rerun can still find whatever is left.
        nodes = traces["comments"] + traces["documents"]
        with progress.step("Forgetting", len(nodes), "posts") as advance:
            write_rows(store, "write/delete_posts", traces["comments"], advance)
            write_rows(store, "write/delete_posts", traces["documents"], advance)
        write_rows(store, "write/delete_lone_authors", authors)
        repair(store, "forget", progress)
    gone_authors = authors_before - count_nodes(store)["Author"]
    return Forgotten(len(traces["documents"]), len(traces["comments"]), gone_authors)
