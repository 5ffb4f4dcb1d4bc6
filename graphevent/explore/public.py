"""What a file that is handed on may hold: no private post, and nothing that was worked out from one."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from graphevent.explore.tables import EVENT_ROWS
from graphevent.graph.connection import Store
from graphevent.graph.corrections import corrected_clusters
from graphevent.graph.frames import read_frame
from graphevent.graph.mutes import read_events
from graphevent.progress import Progress
from graphevent.tables import ARRIVAL, conform, in_arrival_order, whole_groups

_MEMBERS = {"node": pl.String, "position": pl.Int64, "event": pl.String, "cluster": pl.String}
_DOCUMENTS_IN_A_PART = 25_000


@dataclass(frozen=True)
class Withheld:
    """What to leave out of a file, and what to show in its place."""

    include_private: bool = True
    documents: int = 0
    comments: int = 0
    # Comments with no mark of their own that answer a private comment, directly or not.
    hidden: list[str] = field(default_factory=list)
    # Events whose stored description must not be shown.
    events: list[str] = field(default_factory=list)
    # A new description for each of those that has a public document.
    described: pl.DataFrame = field(default_factory=pl.Schema(EVENT_ROWS).to_frame)
    muted: list[str] = field(default_factory=list)

    @property
    def parameters(self) -> dict[str, Any]:
        """For the queries that read posts."""
        return {"private": self.include_private, "hidden": self.hidden}


NOTHING = Withheld()


def withhold_private(store: Store, only: Collection[str] | None, progress: Progress) -> Withheld:
    """The private part of the whole graph, or of `only` some events."""

    def wanted(event: str | None) -> bool:
        return only is None or event in only

    found = store.read("explore/commands/private_posts")[0]
    documents = [(event, comments) for _, event, comments in found["documents"] if wanted(event)]
    threads = [comments for event, comments in found["threads"] if wanted(event)]
    hidden = [id for comments in threads for id in _answers_to_private(comments)]
    marked = sum(bool(private) for comments in threads for _, _, private in comments)
    # A stale cluster's event is still described by posts that have left it, perhaps for being private.
    events = sorted({event for event, _ in documents if event} | set(filter(wanted, found["stale"])))
    members = read_frame(store, "explore/commands/public_members", _MEMBERS, "events", events)
    described = NOTHING.described
    if members.height:
        with progress.step("Describing events from their public posts"):
            names = corrected_clusters(store).select("given_name", cluster="id")
            members = members.join(names, on="cluster", how="left")
            private = [node for node, _, _ in found["documents"]]
            described = pl.concat(_describe(store, part, private) for part in _in_parts(members))
    comments = sum(count for _, count in documents) + marked + len(hidden)
    muted = read_events(store, events).filter("muted")["id"].to_list()
    described = described.with_columns(score=pl.when(pl.col("id").is_in(muted)).then(0.0).otherwise("score"))
    return Withheld(False, len(documents), comments, hidden, events, described, muted)


def _answers_to_private(comments: list[list[Any]]) -> Iterator[str]:
    answers = defaultdict(list)
    for id, parent, private in comments:
        if not private:
            answers[parent].append(id)
    waiting = [id for id, _, private in comments if private]
    while waiting:
        found = answers.pop(waiting.pop(), [])
        waiting += found
        yield from found


def _in_parts(members: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Whole events that are near in time, a bounded number of documents at once."""
    return whole_groups(members, pl.col("position").min().over("event"), _DOCUMENTS_IN_A_PART)


def _describe(store: Store, members: pl.DataFrame, private: list[str]) -> pl.DataFrame:
    """Describe events from their public documents, against public neighbours, and store nothing."""
    # Imported here, so that a graph with nothing private does not pay for loading the kernels.
    import numpy as np

    from graphevent.core.window import MIN_WINDOW_DOCUMENTS, Window
    from graphevent.graph.windows import neighbour_nodes, read_documents
    from graphevent.summaries.events import describe_documents

    nodes = members["node"].to_list()
    own = in_arrival_order(read_documents(store, nodes).join(members, on="node"))
    last = own.select(ARRIVAL.dt.epoch("ms").max()).item()
    neighbours = neighbour_nodes(store, last, MIN_WINDOW_DOCUMENTS - own.height, nodes + private)
    borrowed = in_arrival_order(read_documents(store, neighbours)).drop("node")
    window = Window(pl.concat([borrowed, own.select(borrowed.columns)], rechunk=True), borrowed.height)
    event_of = own["event"].rank("dense").cast(pl.Int64).to_numpy() - 1
    described = describe_documents(window, np.concatenate([np.full(borrowed.height, -1), event_of]))
    given_name = pl.col("given_name").sort_by("position").drop_nulls().first()
    events = own.group_by("event").agg(given_name).sort("event")
    named = described.with_columns(id=events["event"], name=pl.coalesce(events["given_name"], "name"))
    return conform(named, pl.Schema(EVENT_ROWS))
