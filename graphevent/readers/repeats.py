"""Rows that share an id: one post met twice is merged, and two different posts never are."""

import polars as pl

from graphevent.errors import InputError
from graphevent.readers.ledger import PLACE, Ledger
from graphevent.readers.values import ids
from graphevent.readers.values.cells import shown
from graphevent.readers.values.times import DAY_MS
from graphevent.same_post import different_posts
from graphevent.tables import ARRIVAL

# They mostly grow, so the greatest is the latest.
_COUNTS = ("reposts", "likes")


def time_tolerance(platform: pl.Expr) -> pl.Expr:
    """In milliseconds. An id holds the time of sending on X, and elsewhere of a draft that may wait."""
    in_id = pl.when(platform.is_in(["instagram", "threads", "tiktok"])).then(75 * DAY_MS)
    return in_id.when(platform == "twitter").then(5000).otherwise(999)


def one_row_an_id(
    rows: pl.DataFrame, ledger: Ledger, rounded: set[int], timezone: str | None
) -> pl.DataFrame:
    """`rows` holds every row of its ids, and `rounded` the origins whose ids look rounded.

    The result keeps each id's first place in the input. Its values do not depend on the order of `rows`.
    """
    if "countable" in rows.columns and rows["countable"].any():
        number = pl.int_range(1, pl.len() + 1).over("id", "origin")
        numbered = pl.when(pl.col("countable") & (number > 1)).then(pl.format("{}-{}", "id", number))
        rows = rows.with_columns(id=numbered.otherwise("id"))
    rows = rows.drop("countable", strict=False)
    if rows["id"].n_unique() == rows.height:
        return rows
    shares_id = rows["id"].is_duplicated()
    shared = rows.filter(shares_id).sort(PLACE)
    _refuse_rounded(shared.filter(pl.col("origin").is_in(rounded)), ledger)
    if _clashing_ids(shared, "id", timezone=timezone).height:
        shared = _without_clashes(shared, ledger, timezone)
    ledger.count(shared.filter(~pl.col("id").is_first_distinct()), "repeated")
    return pl.concat([rows.filter(~shares_id), _merged(shared)])


def _differs(field: str) -> pl.Expr:
    return pl.col(field).min() != pl.col(field).max()


def _times_differ(field: str) -> pl.Expr:
    tolerance = time_tolerance(pl.col("platform").max())
    return (pl.col(field).max() - pl.col(field).min()).dt.total_milliseconds() > tolerance


def _clashing_ids(
    rows: pl.DataFrame, *key: str, also: tuple[str, ...] = (), timezone: str | None = None
) -> pl.DataFrame:
    """The keys whose rows disagree, with `what` they disagree on. A missing value agrees with any."""
    tests = {field: _differs(field) for field in ("platform", "author", *also)}
    if "created_at" in rows.columns:
        tests |= {"time": _times_differ("created_at"), "document": _differs("parent")}
    else:
        # Owners correct the time taken, so it tells posts apart only where there is no upload time.
        by_taken = pl.col("uploaded_at").has_nulls() & _times_differ("taken_at")
        # A Bluesky id names its author, who can rewrite the post's time.
        is_editable = pl.col("platform").max().eq_missing("bluesky")
        tests["time"] = (_times_differ("uploaded_at") | by_taken) & ~is_editable
    what = pl.coalesce(pl.when(test).then(pl.lit(name)) for name, test in tests.items())
    clashes = rows.group_by(key, maintain_order=True).agg(what=what).drop_nulls("what")
    # Tables that count their rows can agree on all of that by chance.
    time = (pl.col("created_at") if "created_at" in rows.columns else ARRIVAL).dt.epoch("ms")
    text = pl.concat_str(pl.col("^(title|description|text)$"), separator="\n", ignore_nulls=True)
    pairs = rows.filter(pl.col("platform").is_null()).join(clashes, on=key, how="anti", maintain_order="left")
    text = pl.coalesce(text.replace("", None), pl.col("^tags$").list.join(" "))
    pairs = pairs.select(*key, "platform", "author", time=time, text=text)
    pairs = pairs.with_columns(pl.col("author", "time", "text").first().over(key).name.suffix("_old"))
    strangers = different_posts(pairs.filter(~pl.struct(key).is_first_distinct()), timezone)
    return pl.concat([clashes, strangers.select(*key, what=pl.lit("text")).unique(maintain_order=True)])


def _refuse_rounded(rows: pl.DataFrame, ledger: Ledger) -> None:
    text = ("text",) if "text" in rows.columns else ("title", "description")
    rows = rows.filter(pl.col("id").str.contains(ids.ROUNDED))
    for origin, id, _ in _clashing_ids(rows, "origin", "id", also=text).head(1).iter_rows():
        first, second = rows.filter(origin=origin, id=id)["row"].head(2)
        raise InputError(
            f"{ledger.place(origin, first)} and {second}: different rows share the id {id}, because "
            f"a spreadsheet or a program has rounded the long ids. {ids.HOW_TO_KEEP}"
        )


def _without_clashes(rows: pl.DataFrame, ledger: Ledger, timezone: str | None) -> pl.DataFrame:
    """Within a file nothing tells which row owns the id, so all are rejected. Between files, the load is."""
    within = _clashing_ids(rows, "origin", "id", timezone=timezone)
    rounded = pl.when(pl.col("id").str.contains(ids.ROUNDED))
    cause = rounded.then(pl.lit(", perhaps rounded by a spreadsheet")).otherwise(pl.lit(""))
    fix = pl.lit(" (two tables joined in one file each need a --prefix)")
    reason = pl.format("a row with another {} has the same id{}{}", "what", cause, fix)
    rejected = rows.join(within, on=["origin", "id"], maintain_order="left")
    ledger.reject_all(rejected.with_columns(reason=reason).drop("what"))
    rows = rows.join(within, on=["origin", "id"], how="anti", maintain_order="left")
    for id, what in _clashing_ids(rows, "id", timezone=timezone).head(1).iter_rows():
        places = rows.filter(id=id).unique("origin", keep="first", maintain_order=True).select(PLACE)
        raise InputError(
            f"The id {shown(id)} is in {ledger.place(*places.row(0))} and, with another {what}, in "
            f"{ledger.place(*places.row(-1))}. Load the files separately, each with its own --prefix."
        )
    return rows


def _merged(rows: pl.DataFrame) -> pl.DataFrame:
    """The fullest copy of each post, with its gaps filled from the others."""
    fields = [name for name in rows.columns if name not in ("id", *PLACE)]
    text = pl.col("text" if "text" in fields else "description")
    lists = [name for name in fields if rows.schema[name] == pl.List]
    values = [pl.col(name).list.join(",") if name in lists else pl.col(name) for name in fields]
    filled = pl.sum_horizontal(pl.col(fields).is_not_null())
    best_first = rows.sort(text.str.len_bytes(), filled, *values, descending=True, nulls_last=True)
    given = pl.exclude(*PLACE, *_COUNTS).drop_nulls().first()
    best = best_first.group_by("id").agg(given, pl.col(_COUNTS).max())
    first_places = rows.select("id", *PLACE).unique("id", keep="first", maintain_order=True)
    return first_places.join(best, on="id", maintain_order="left").select(rows.columns)
