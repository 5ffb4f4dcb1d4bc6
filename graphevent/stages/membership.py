"""What follows for ids, names and evidence when clusters join or leave events. All frames are MEMBERS."""

import polars as pl

from graphevent.graph.events import EVIDENCE
from graphevent.stages.ids import EVENT_ID, OWN_EVENT_ID

LEADS = pl.col("event").is_first_distinct()


def settle(members: pl.DataFrame) -> pl.DataFrame:
    """Give each group of equal `event` the id that its oldest cluster brings, and evidence that fits it.

    The oldest cluster has none. Any other whose partner is not in the event is there by a `join`, or through
    a cluster that has since left.
    """
    members = members.with_columns(event=EVENT_ID.first().over("event"), leader=pl.first("id").over("event"))
    partners = members.select(partner="id", event="event", with_partner=True)
    kept = ~LEADS & pl.col("with_partner").is_not_null()
    return (
        members.join(partners, on=["partner", "event"], how="left", maintain_order="left")
        .with_columns(
            *(
                pl.when(kept).then(name).alias(name)
                for name in EVIDENCE
                if name not in ("partner", "corrected")
            ),
            partner=pl.when(kept).then("partner").when(~LEADS).then("leader"),
            corrected=pl.when(kept)
            .then("corrected")
            .when(~LEADS & pl.col("joined").is_not_null())
            .then(True),
        )
        .drop("leader", "with_partner")
    )


def hand_over(members: pl.DataFrame, leaving: pl.Expr) -> pl.DataFrame:
    """The members that stay. An event keeps its id and its given name when their bearer leaves."""
    name = pl.col("given_name").drop_nulls().first().over("event")
    return (
        members.with_columns(
            name=name, loses_name=(leaving & pl.col("given_name").is_not_null()).any().over("event")
        )
        .filter(~leaving)
        .with_columns(
            inherited=pl.when(LEADS & (pl.col("event") != EVENT_ID)).then("event").otherwise("inherited"),
            given_name=pl.when(LEADS & pl.col("loses_name")).then("name").otherwise("given_name"),
        )
        .drop("name", "loses_name")
    )


def heirs(before: pl.DataFrame, after: pl.DataFrame) -> dict[str, str | None]:
    """For each deleted cluster, and each event id that no cluster bears any more: a cluster of its event."""
    gone = ~pl.col("id").is_in(after["id"].implode())
    leaders = after.filter(LEADS).select("event", leader="id")
    bearers = before.filter(gone | pl.col("inherited").is_not_null()).join(leaders, on="event", how="left")
    heir = pl.when(gone).then("leader").otherwise("id")
    lost = pl.concat(
        bearers.select(name=name, heir=heir)
        for name in ("inherited", pl.when(gone).then(OWN_EVENT_ID), pl.when(gone).then("id"))
    )
    borne = after["inherited"].drop_nulls().implode()
    return dict(lost.drop_nulls("name").filter(~pl.col("name").is_in(borne)).iter_rows())
