"""The existing events that a batch of clusters might join: a bounded number, whatever the graph's size."""

import polars as pl

from graphevent.merging.links import LINKED_DAYS
from graphevent.store.connection import Store
from graphevent.store.events import read_members, with_fellows
from graphevent.store.frames import read_one
from graphevent.units import DAY_MS

_NEAR_DAYS = 14
_UPLOAD_DAYS = 2
_MOST_ACTS_BY_ONE_PERSON = 3_000
# Clusters to look at for each one of the batch, and the least and the most in all.
_CONTEXT = (8, 2_000, 16_000)
# In a large batch, only the people of so many clusters are followed: those nearest the seam.
_MOST_FOLLOWED = 5_000


def read_context(store: Store, batch: pl.DataFrame, through: int) -> pl.DataFrame:
    """The batch and the whole events near it, as MEMBERS. Clusters up to position `through` are in events."""
    if through < 0:
        return batch
    each, least, most = _CONTEXT
    limit = min(max(each * batch.height, least), most)
    clusters = batch["id"].to_list()
    near = read_one(
        store, "read/ids_in_time", starts=_days(batch), length=DAY_MS, through=through, limit=limit
    )
    near += read_one(
        store,
        "read/ids_by_people",
        clusters=clusters[:_MOST_FOLLOWED],
        reach=LINKED_DAYS * DAY_MS,
        upload_reach=_UPLOAD_DAYS * DAY_MS,
        most=_MOST_ACTS_BY_ONE_PERSON,
        through=through,
        limit=min(limit, _MOST_FOLLOWED),
    )
    if joins := batch["joined"].drop_nulls().unique().to_list():
        near += read_one(store, "read/joined_ids", joins=joins, through=through)
    others = with_fellows(store, list({*near, *clusters})) - set(clusters)
    return pl.concat([batch, read_members(store, list(others))]).sort("position")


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
