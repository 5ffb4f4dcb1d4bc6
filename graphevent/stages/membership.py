"""What follows for names and evidence when clusters join or leave events. All frames are MEMBERS."""

import polars as pl

from graphevent.graph.events import EVIDENCE

LEADS = pl.col("event").is_first_distinct()


def with_fitting_evidence(members: pl.DataFrame) -> pl.DataFrame:
    """An event's oldest cluster has no evidence.

    Any other whose partner is not in the event is there by a correction, or through a cluster that has left.
    """
    members = members.with_columns(leader=pl.first("id").over("event"))
    partners = members.select(partner="id", event="event", with_partner=True)
    kept = ~LEADS & pl.col("with_partner").is_not_null()
    is_held = pl.col("joined").is_not_null()
    return (
        members.join(partners, on=["partner", "event"], how="left", maintain_order="left")
        .with_columns(
            *(
                pl.when(kept).then(name).alias(name)
                for name in EVIDENCE
                if name not in ("partner", "corrected")
            ),
            partner=pl.when(kept).then("partner").when(~LEADS).then("leader"),
            corrected=pl.when(is_held & kept).then("corrected").when(is_held & ~LEADS).then(True),
        )
        .drop("leader", "with_partner")
    )


def largest_part(claims: pl.DataFrame) -> pl.DataFrame:
    """For each `name`, the `group` with the most `weight`, and the oldest cluster by which it has a claim.

    Clusters that a correction is `leaving` an event with take nothing from those that stay.
    """
    return (
        claims.sort("position")
        .group_by("name", "group")
        .agg(pl.first("id", "position"), pl.sum("weight"), pl.all("leaving"))
        .sort("leaving", -pl.col("weight"), "position")
        .unique("name", keep="first")
    )


def with_undivided_names(members: pl.DataFrame) -> pl.DataFrame:
    """A given name stays with the largest part of the documents that it was given to."""
    claims = members.drop_nulls("named").select(
        "id", "position", "leaving", name="named", group="event", weight="named_documents"
    )
    keepers = largest_part(claims).select(named="name", event="group", keeps=True)
    return (
        members.join(keepers, on=["named", "event"], how="left", maintain_order="left")
        .with_columns(pl.when("keeps").then(pl.col("named", "given_name")))
        .drop("keeps")
    )
