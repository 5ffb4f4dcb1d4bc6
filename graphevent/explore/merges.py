"""The merges that made an event, and the comments behind each."""

from __future__ import annotations

import json
from collections import defaultdict
from typing import TYPE_CHECKING

from graphevent.core.merging.settings import MergeSettings
from graphevent.explore.lookup import Row, ask

if TYPE_CHECKING:
    from graphevent.graph.connection import Store

MOST_READ = 50_000
_EXAMPLES = 3
# Someone who posted in more clusters than this says little about any two of them.
_MOST_HOMES = 20
_EVIDENCE = ("partner", "round", "probability", "similarity", "comments", "mutual")
_COMMENT = ("id", "commenter", "author", "document", "cluster", "kind", "text")


def event_merges(store: Store, event: str) -> tuple[Row, list[Row]]:
    """The event's oldest cluster, and a merge for each other one, in the order in which they were made."""
    from graphevent.graph.corrections import corrected_clusters
    from graphevent.graph.state import read_state

    clusters = ask(store, "event_clusters", id=event)
    last_round = MergeSettings(**json.loads(read_state(store).merge_settings or "{}")).rounds
    oldest = next(row for row in clusters if "partner" not in row["evidence"])
    merges = {
        row["cluster"]: {
            "cluster": row["cluster"],
            "documents": row["documents"],
            **{name: row["evidence"].get(name) for name in _EVIDENCE},
            "corrected": row["evidence"].get("corrected", False),
            "stray": row["evidence"].get("round", 0) > last_round,
            "examples": [],
        }
        for row in clusters
        if row is not oldest
    }
    if any(merge["comments"] for merge in merges.values()):
        _add_examples(merges, store.read("explore/commands/event_comments", id=event, most=MOST_READ)[0])
    detached = oldest["cluster"] in corrected_clusters(store).filter("detached")["id"]
    first = {"cluster": oldest["cluster"], "documents": oldest["documents"], "detached": detached}
    return first, list(merges.values())


def chain(merges: dict[str, Row], one: str, other: str) -> list[Row]:
    """The merges that lead from one cluster to another. Partners form a tree, with the oldest at its root."""
    up, down = _lineage(merges, one), _lineage(merges, other)
    return [merges[id] for id in up if id not in down] + [merges[id] for id in reversed(down) if id not in up]


def _lineage(merges: dict[str, Row], cluster: str) -> dict[str, None]:
    line: dict[str, None] = {}
    while cluster in merges and cluster not in line:
        line[cluster] = None
        cluster = merges[cluster]["partner"]
    return line


def _add_examples(merges: dict[str, Row], found: Row) -> None:
    """A comment is behind the merge that first put one of its writer's clusters with its document's."""
    homes = defaultdict(set)
    for author, cluster in found["posted"]:
        homes[author].add(cluster)
    comments = (dict(zip(_COMMENT, row, strict=True)) for row in found["comments"])
    for comment in sorted(comments, key=lambda comment: (not comment["text"], comment["id"])):
        for home in sorted(homes[comment["commenter"]] - {comment["cluster"]})[:_MOST_HOMES]:
            steps = chain(merges, home, comment["cluster"])
            last = max((step["round"] or 0 for step in steps), default=0)
            for merge in steps:
                wanted = merge["comments"] and len(merge["examples"]) < min(_EXAMPLES, merge["comments"])
                if wanted and merge["round"] == last and comment not in merge["examples"]:
                    merge["examples"].append(comment)
