"""Which clusters of a batch belong together, given the events and corrections that already hold them."""

import numpy as np
import polars as pl

from graphevent.core.comment_links import CommentLinks
from graphevent.core.merging.candidates import Mapper
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.profiles import unpack
from graphevent.stages.methods import Method

BATCH_CLUSTERS = 200_000


def decide(
    method: Method,
    settings: MergeSettings,
    members: pl.DataFrame,
    fresh: list[str],
    links: CommentLinks,
    mapper: Mapper = map,
) -> pl.DataFrame:
    """The members with new evidence, and as `event` the id of the `oldest` cluster of their group."""
    existing = existing_groups(members)
    merged = method.merge(
        members["id"],
        unpack(members["profile"].to_list()),
        links,
        settings,
        oldest=existing,
        fresh=members["id"].is_in(fresh).to_numpy(),
        frozen=members["detached"].fill_null(False).to_numpy(),
        mapper=mapper,
    )
    oldest = _with_corrections_apart(members, existing, merged.oldest)
    decided = members.with_columns(event=members["id"].gather(oldest), oldest=oldest)
    # New evidence replaces all of the old, also where it has none of some kind.
    evidence = merged.evidence.rename({"cluster": "id"}).with_columns(corrected=pl.lit(None, pl.Boolean))
    return decided.update(evidence, on="id", include_nulls=True).sort("position")


def existing_groups(members: pl.DataFrame) -> np.ndarray:
    """For each cluster, the oldest one that an event or a `join` already ties it to."""
    event = pl.coalesce("event", "id")
    joined_event = pl.when(pl.col("joined").is_not_null()).then(event.first().over("joined"))
    groups = members.select(group=pl.coalesce(joined_event, event)).with_row_index()
    return groups.select(pl.min("index").over("group")).to_series().to_numpy().astype(np.int64)


def _with_corrections_apart(members: pl.DataFrame, existing: np.ndarray, merged: np.ndarray) -> pl.Series:
    """Where a merge has united groups that different corrections hold, all but the largest leave again."""
    groups = members.select("joined", "documents", existing=existing, merged=merged).with_row_index()
    if members["joined"].count():
        held = groups.filter(pl.col("joined").count().over("existing") > 0)
        sizes = (
            held.group_by("merged", "existing")
            .agg(pl.sum("documents"))
            .sort("documents", -pl.col("existing"))
        )
        leaving = sizes.filter(~pl.col("merged").is_last_distinct())["existing"]
        label = pl.when(pl.col("existing").is_in(leaving.implode())).then(-1 - pl.col("existing"))
        groups = groups.with_columns(merged=label.otherwise("merged"))
    return groups.select(pl.min("index").over("merged")).to_series()
