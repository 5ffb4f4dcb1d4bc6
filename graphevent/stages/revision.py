"""Reopening recent events, so that guesses made with little evidence are made again with more.

The documents of the chosen clusters become Unclustered, and are clustered together with the new ones. Their
Event nodes stay until the merge ends, and each id then goes to the largest part of what was its event.
"""

import json
from collections.abc import Sequence
from itertools import accumulate

from graphevent.core.window import MIN_WINDOW_DOCUMENTS
from graphevent.graph.batches import batched, write_until_done
from graphevent.graph.connection import Store
from graphevent.graph.events import delete_by_id
from graphevent.graph.frames import read_one
from graphevent.graph.schema import count_nodes
from graphevent.graph.state import State, read_note, read_state, update_state
from graphevent.units import DAY_MS

# A document is recent if it arrived within this long of the addition,
RECENT_DAYS = 30
# and is among the last so many, which bounds what a small addition costs.
RECENT_DOCUMENTS = 2_000
# A collection too small to have steady term statistics is done anew whenever it has grown by this factor.
GROWTH = 2
# In a larger one, an addition with over this share of photos revises nothing: their clocks place them, so a
# second guess is hardly better than the first.
PHOTO_SHARE = 0.9

_ALL_TIME = 2**62


def reopen_recent(store: Store) -> None:
    """Begin a revision, if there are both events and new documents, and nothing was interrupted."""
    state, documents = read_state(store), count_nodes(store)["Document"]
    if state.merged_through is None or state.merged_through < 0 or state.interrupted:
        return
    (new,) = store.read("read/new_span", through=state.merged_through)
    if not new["documents"]:
        return
    earlier = documents - new["documents"]
    if earlier >= MIN_WINDOW_DOCUMENTS and new["photos"] > PHOTO_SHARE * new["documents"]:
        return
    is_young = earlier < MIN_WINDOW_DOCUMENTS and documents >= GROWTH * state.revised_at
    margin, most = (_ALL_TIME, earlier) if is_young else (RECENT_DAYS * DAY_MS, RECENT_DOCUMENTS)
    recent = read_one(
        store,
        "read/recent_clusters",
        first=new["first"] - margin,
        last=new["last"] + margin,
        limit=most + new["documents"] - count_nodes(store)["Unclustered"],
        through=state.merged_through,
    )
    # The last of them may reach far back, or be very large.
    totals = accumulate(size for _, size in recent)
    chosen = [id for (id, _), total in zip(recent, totals, strict=True) if total <= 2 * most]
    if chosen:
        reopen(store, state, chosen)


def reopen(
    store: Store, state: State, clusters: Sequence[str], notes: dict[str, str | None] | None = None
) -> None:
    """Undo these clusters, and any that are in no event yet. `cluster`, then `merge`, must follow."""
    unmerged = read_one(store, "read/unmerged_ids", after=state.merged_through, limit=_ALL_TIME)
    notes = {"reopening": json.dumps([*clusters, *unmerged]), **(notes or {})}
    update_state(store, notes, rewriting="merge", revising=True, revision=state.revision + 1)
    finish_reopening(store)


def finish_reopening(store: Store) -> None:
    if note := read_note(store, "reopening"):
        for clusters in batched(json.loads(note)):
            write_until_done(store, "write/reopen_clusters", clusters=clusters)
            delete_by_id(store, [], clusters)
        update_state(store, {"reopening": None})
