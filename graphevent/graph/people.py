"""Which Author each account is. Equal names on two platforms are two people."""

from collections.abc import Collection

import polars as pl

from graphevent.graph.authors import TABLE
from graphevent.graph.posts import AUTHOR

PERSON = ("account", "platform")
_NAMES = ("handle", "display_name")
# Nobody chooses such a name, so a plain table that has it means the platform's account.
_MADE_BY_A_PLATFORM = r"^[0-9]{5,}$|^[0-9]+@N[0-9]+$|^did:|^https?://"


def identify(wanted: pl.DataFrame, known: pl.DataFrame, table_platforms: Collection[str]) -> pl.DataFrame:
    """Give each PERSON of `wanted` an `id`. `known` has the stored authors with those accounts.

    `table_platforms` are those whose posts the graph's plain tables have been seen to hold or answer.
    """
    new = wanted.select(*PERSON, id=pl.lit(None, pl.String)).sort(PERSON)
    people = pl.concat([known.select(*PERSON, "id"), new]).unique(PERSON, keep="first", maintain_order=True)
    is_shared = pl.col("account").is_duplicated()
    namesakes = (
        people.filter(is_shared)
        .group_by("account")
        .agg("platform", "id")
        .with_columns(is_made=pl.col("account").str.contains(_MADE_BY_A_PLATFORM))
    )
    apart = [
        (account, platform, id)
        for account, platforms, ids, is_made in namesakes.iter_rows()
        for platform, id in _tell_apart(
            account, dict(zip(platforms, ids, strict=True)), platforms if is_made else table_platforms
        ).items()
    ]
    alone = people.filter(~is_shared).with_columns(id=pl.coalesce("id", "account"))
    people = pl.concat([alone, pl.DataFrame(apart, people.schema, orient="row")])
    return wanted.join(people, on=PERSON, nulls_equal=True, maintain_order="left")


def _tell_apart(
    account: str, ids: dict[str | None, str | None], table_platforms: Collection[str]
) -> dict[str | None, str | None]:
    """Fill in the missing id of each platform's author. None is the platform of plain tables."""
    twin = next((platform for platform in ids if platform and platform in table_platforms), None)
    for platform in ids:
        same = {None: twin, twin: None}.get(platform, platform)
        free = f"{platform or TABLE}:{account}" if account in ids.values() else account
        ids[platform] = ids[platform] or ids.get(same) or free
    return ids


def changed_authors(people: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """AUTHOR rows to write. `people` are identified, latest last; `is_new` marks those with a post to add."""
    wanted = people.filter(pl.col("is_new").any().over("id") | pl.col("id").is_in(known["id"].implode()))
    latest = (
        pl.concat([known, wanted.select(*AUTHOR)])
        .group_by("id")
        .agg(pl.col(*PERSON, *_NAMES).drop_nulls().last())
    )
    return latest.join(known, on=list(AUTHOR), how="anti", nulls_equal=True).sort("id")


def people_in(posts: pl.LazyFrame) -> pl.DataFrame:
    """One row for each PERSON among posts that have `time` and `is_new`, with their latest names."""
    return (
        posts.drop_nulls("author")
        .rename({"author": "account"})
        .sort("time", *_NAMES)
        .group_by(PERSON)
        .agg(pl.col(_NAMES).drop_nulls().last(), pl.col("is_new").any(), pl.col("time").max())
        .sort("time", *PERSON)
        .collect()
    )


def with_author_ids(posts: pl.DataFrame, people: pl.DataFrame) -> pl.DataFrame:
    """Replace each account by its Author's id. A comment from a plain table is on its document's platform."""
    others = people.filter(pl.col("id") != pl.col("account"))
    if others.is_empty():
        return posts
    return (
        posts.with_columns(account="author", on=pl.coalesce(pl.col("^platform$"), pl.col("^on_platform$")))
        .join(
            others.select("account", on="platform", person="id"),
            on=["account", "on"],
            how="left",
            nulls_equal=True,
            maintain_order="left",
        )
        .with_columns(author=pl.coalesce("person", "author"))
    )
