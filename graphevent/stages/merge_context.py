"""A batch of clusters, and the events that it might join: a bounded number, whatever the graph's size."""

import polars as pl

from graphevent.core.comment_links import LINKED_DAYS, NO_LINKS, CommentLinks
from graphevent.graph.batches import side_by_side
from graphevent.graph.connection import Store
from graphevent.graph.corrections import Record, corrected_clusters
from graphevent.graph.events import in_whole_events, read_members
from graphevent.graph.frames import read_one
from graphevent.graph.links import comment_links
from graphevent.graph.schema import count_nodes
from graphevent.units import DAY_MS

_NEAR_DAYS = 14
_UPLOAD_DAYS = 2
_MOST_ACTS_BY_ONE_PERSON = 3_000
# Clusters to look at for each one of the batch, and the least and the most in all.
_CONTEXT = (8, 1_000, 16_000)
# In a large batch, only the people of so many new clusters are followed: those nearest the seam.
_MOST_FOLLOWED = 5_000


def read_batch(
    store: Store,
    old: list[str],
    new: list[str],
    through: int,
    record: Record | None = None,
    *,
    hurried: bool = False,
) -> tuple[pl.DataFrame, CommentLinks]:
    """The `old` and `new` clusters and the whole events near them, as MEMBERS, and their comment links.

    Clusters up to position `through` are in events.
    """
    batch, followed = old + new, old + new[:_MOST_FOLLOWED]
    members, unread, clusters = [], batch, batch
    if through >= 0:
        each, least, most = _CONTEXT
        limit = min(max((1 if hurried else each) * len(batch), least), most)

        def own_and_near() -> tuple[pl.DataFrame, list[str]]:
            own = read_members(store, batch, record)
            return own, _near_in_time(store, own, through, limit, hurried)

        (own, near), by_people = side_by_side(
            own_and_near, lambda: _near_by_people(store, followed, through, limit)
        )
        near += by_people
        if own["joined"].count():
            joined = corrected_clusters(store, record).join(own, on="joined", how="semi")
            near += joined.filter(pl.col("position") <= through)["id"].to_list()
        near += own.drop_nulls("event")["id"].to_list()
        members, unread = [own], list(in_whole_events(store, list(set(near))) - set(batch))
        clusters = batch + unread
    comments = count_nodes(store)["Comment"]
    rest, links = side_by_side(
        lambda: read_members(store, unread, record),
        lambda: comment_links(store, clusters) if comments else NO_LINKS,
    )
    return pl.concat([*members, rest]).sort("position"), links


def _near_in_time(store: Store, batch: pl.DataFrame, through: int, limit: int, hurried: bool) -> list[str]:
    days = {"starts": _days(batch), "length": DAY_MS, "through": through, "limit": limit}
    # A fast stream has far more clusters in a day than any limit. Its latest with several documents reach
    # much further back.
    sizes = (1, 2) if hurried else (1,)
    return [id for size in sizes for id in read_one(store, "read/ids_in_time", **days, least=size)]


def _near_by_people(store: Store, clusters: list[str], through: int, limit: int) -> list[str]:
    return read_one(
        store,
        "read/ids_by_people",
        clusters=clusters,
        gap=LINKED_DAYS * DAY_MS,
        upload_gap=_UPLOAD_DAYS * DAY_MS,
        most=_MOST_ACTS_BY_ONE_PERSON,
        through=through,
        limit=min(limit, max(len(clusters), _MOST_FOLLOWED)),
    )


def _days(batch: pl.DataFrame) -> list[int]:
    """The start of each day near the batch's moments, those with more of it nearer first."""
    gaps = pl.DataFrame({"gap": range(-_NEAR_DAYS, _NEAR_DAYS + 1)})
    # Whole numbers, so that the order of the sum cannot change the order of the days.
    pull = (pl.col("documents").sqrt() * 10**6 / (1 + pl.col("gap") ** 2)).cast(pl.Int64)
    days = (
        batch.group_by(day=pl.col("moment") // DAY_MS)
        .agg(pl.sum("documents"))
        .join(gaps, how="cross")
        .group_by(pl.col("day") + pl.col("gap"))
        .agg(pull=pull.sum())
    )
    return (days.sort("pull", "day", descending=True)["day"] * DAY_MS).to_list()
