"""Which id each event has after a change.

An id stays with the largest part of its event. Of two that meet, the older stays, but a lone post's gives way
to a larger event's. An id that no event has any more is kept on one of its documents, and stands for the
event which that document is in.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from graphevent.graph.connection import Store
from graphevent.graph.events import known_events
from graphevent.graph.frames import frame_of, read_one
from graphevent.graph.schema import count_nodes
from graphevent.stages.ids import unused
from graphevent.stages.membership import largest_part

_FORMER = dict.fromkeys(("name", "document", "id"), pl.String)


@dataclass(frozen=True)
class Naming:
    # For each group, its event's `name`. For an event that was there, its earlier `documents` and `reopened`.
    events: pl.DataFrame
    # Each id that gives way, and the one that stays.
    absorbed: dict[str, str]
    # The rows for write/release_ids and write/hold_ids.
    released: list[Any]
    held: list[Any]


def name_events(
    store: Store, before: pl.DataFrame, after: pl.DataFrame, restored: Sequence[str] = ()
) -> Naming:
    """`after` is in order of position, and its `event` is any label of a group.

    A group that has the document of a `restored` former id takes that id back, however large the group is.
    """
    clusters = after.select("id", "position", "leaving", "joined", group="event")
    former = frame_of(read_one(store, "read/former_ids"), _FORMER).join(
        clusters, on="id", how="left", maintain_order="left"
    )
    here = former.drop_nulls("group")
    back = here.filter(pl.col("name").is_in(restored)).unique("group", keep="first")
    clusters = clusters.with_columns(pl.col("leaving") | pl.col("group").is_in(back["group"].implode()))
    known = known_events(store, pl.concat([before["event"].drop_nulls(), here["name"]]).unique())

    members = (
        before.drop_nulls("event").select("id", name="event", weight="documents").join(clusters, on="id")
    )
    # While an event is being revised, all the documents that were taken out of it stand for its id.
    returning = here.join(known.filter("reopened"), on="name", how="semi").with_columns(
        weight=pl.lit(1, pl.Int64)
    )
    # An event that documents are moved to keeps its id, even if all of its own leave at the same time.
    arriving = clusters.filter("leaving", pl.col("group").is_in(members["name"].implode())).with_columns(
        name="group", weight=pl.lit(0, pl.Int64), leaving=False
    )
    claimants = (part.select(members.columns) for part in (members, returning, arriving))
    claims = largest_part(pl.concat(claimants)).join(known, on="name")
    is_lone = pl.col("documents") == 1
    kept = claims.sort("leaving", is_lone, "founded", "position", "name").unique("group", keep="first")
    lost = claims.join(kept.select("group", stays="name", host="documents"), on="group").filter(
        pl.col("name") != pl.col("stays")
    )

    founders = clusters.unique("group", keep="first", maintain_order=True).join(
        kept, on="group", how="anti", maintain_order="left"
    )
    # After a reset, an event that was made by hand has its id back.
    by_hand = here.filter(pl.col("joined").is_not_null(), ~pl.col("leaving")).join(
        known, on="name", how="anti", maintain_order="left"
    )
    latest = by_hand.sort("position", descending=True, maintain_order=True).unique("group", keep="last")
    for holders in (latest, back):
        founders = founders.update(holders.select("group", id="name"), on="group")
    founded = founders.select("group", name=pl.Series(_new_ids(store, founders, former), dtype=pl.String))
    events = pl.concat([kept.select("group", "name", "documents", "reopened"), founded], how="diagonal")
    released = here.filter(pl.col("name").is_in(pl.concat([claims["name"], founded["name"]]).implode()))
    return Naming(
        events,
        dict(lost.sort("name").select("name", "stays").iter_rows()),
        released.group_by("document").agg("name").rows(),
        lost.sort("name")
        .select("id", "name", pl.when(pl.min_horizontal("documents", "host") > 1).then("stays"))
        .rows(),
    )


def _new_ids(store: Store, founders: pl.DataFrame, former: pl.DataFrame) -> list[str]:
    """The hash of each one's oldest cluster, unless that is or was the id of some other event."""
    has_events = count_nodes(store)["Event"]

    def taken(hashes: dict[int, str]) -> set[int]:
        wanted = pl.DataFrame({"place": hashes.keys(), "name": hashes.values()}).with_columns(
            name="e" + pl.col("name"), group=pl.lit(founders["group"]).gather("place")
        )
        elsewhere = wanted.join(former, on="name").filter(pl.col("group").ne_missing(pl.col("group_right")))
        current = wanted.join(known_events(store, wanted["name"]), on="name") if has_events else elsewhere
        return {*elsewhere["place"], *current["place"]}

    return ["e" + value for value in unused(founders["id"].str.slice(1).to_list(), taken)]
