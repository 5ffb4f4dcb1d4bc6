"""Which document each reply and comment belongs on, given the graph and the new rows.

Only ids are held, never text. Each post in the table of links has one of these roles:

    document  a document that stays one, stored or new
    orphan    a stored reply that is a Document for want of its parent
    reply     a new reply
    comment   a new row of a comments table
    waiting   a stored Comment that is on no document
    attached  a stored Comment that is on the document `root`
"""

import polars as pl

from graphevent.graph import posts
from graphevent.graph.batches import BATCH_SIZE
from graphevent.graph.connection import Store
from graphevent.readers.numbering import ROW_NUMBER
from graphevent.stages.load_matching import Changes
from graphevent.stages.thread_roots import thread_heads
from graphevent.tables import conform

# In order of preference, where posts share an id or a cycle must be cut.
_ROLES = pl.Enum(["document", "orphan", "reply", "attached", "waiting", "comment"])
_CAN_HEAD = pl.col("role").is_in(["document", "orphan", "reply"])
_LINK = pl.Schema(posts.THREAD_LINK)


def place_posts(store: Store | None, changes: Changes, *, mending: bool = False) -> pl.DataFrame:
    """The `id`, `role` and `document` of each new or newly placed post that answers another.

    Its `platform` comes with them, and its document's as `on_platform`.
    `document` is the post's own id for a reply that stays a Document, and null for a comment that waits.
    When `mending` an interrupted load, all that wait are looked at again. `store` is None for an
    empty graph.
    """
    documents = _links(
        changes.scan("documents"),
        pl.when(pl.col("parent").is_null()).then(pl.lit("document")).otherwise(pl.lit("reply")),
    )
    comments = _links(changes.scan("comments"), pl.lit("comment"))
    new = pl.concat([documents, comments])
    links = new.filter(pl.col("role") != "document")
    if store:
        links = pl.concat([links, _loose_posts(store, new, mending)])

    wanted = pl.concat([links["parent"], links["root"]]).drop_nulls().unique().to_frame("id")
    anchors = [documents.filter(role="document").join(wanted, on="id", how="semi")]
    if store:
        stored = posts.thread_anchors(store, wanted.join(documents, on="id", how="anti")["id"])
        orphans = links.filter(role="orphan").select("id", role=pl.lit("document"))
        anchors.append(stored.join(orphans, on=["id", "role"], how="anti"))
    return resolve(pl.concat([links, *anchors]))


def resolve(links: pl.DataFrame) -> pl.DataFrame:
    links = links.with_columns(pl.col("role").cast(_ROLES)).sort("role", "id").with_row_index()
    # The root comes first, since it bridges a missing middle.
    link = links.select(pl.coalesce(_follow(links, "root"), _follow(links, "parent"), "index").cast(pl.Int64))
    heads = thread_heads(link.to_series().to_numpy(), links.select(_CAN_HEAD).to_series().to_numpy())
    on = links.select(pl.col("id", "platform").gather(pl.Series(heads).replace(-1, None)))
    placed = links.select(
        "id", "platform", pl.col("role").cast(pl.String), document=on["id"], on_platform=on["platform"]
    )
    return placed.filter(~pl.col("role").is_in(["document", "attached"]))


def _links(rows: pl.LazyFrame, role: pl.Expr) -> pl.DataFrame:
    rows = rows.with_columns(role=role)
    return conform(rows.select(name for name in _LINK if name in rows.collect_schema()).collect(), _LINK)


def _loose_posts(store: Store, new: pl.DataFrame, mending: bool) -> pl.DataFrame:
    """The stored posts that the new ones may place: found from whichever side has fewer."""
    found = pl.DataFrame(schema=_LINK)
    if not (loose := posts.count_loose_posts(store)):
        return found
    if mending or loose < min(new.height, BATCH_SIZE):
        return posts.loose_posts(store)
    arrived = new["id"]
    while len(arrived):
        more = (
            posts.loose_posts(store, arrived)
            .unique(["id", "role"])
            .join(found, on=["id", "role"], how="anti")
        )
        found = pl.concat([found, more])
        arrived = more.filter(role="waiting")["id"]
    return found


def _follow(links: pl.DataFrame, column: str) -> pl.Series:
    """For each post, the index of the post that the column names, if that is one it can answer."""
    # A comment that is merely row 7 of its table is not what another row means by document 7.
    targets = links.filter(~pl.col("numbered").fill_null(False))
    targets = targets.select(target_id="id", target="index", target_platform="platform")
    ours, theirs = pl.col("platform"), pl.col("target_platform")
    # A table names no platform, so it may hold any platform's posts, unless it only numbers its rows.
    unnamed = ours.is_null() | (theirs.is_null() & ~pl.col(column).str.contains(ROW_NUMBER))
    same_platform = ours.eq_missing(theirs) | unnamed | (pl.col("role") == "attached")
    found = (
        links.select("index", "platform", "role", column)
        .join(targets, left_on=column, right_on="target_id")
        .filter(same_platform, pl.col("index") != pl.col("target"))
        .group_by("index")
        .agg(pl.col("target").min())
    )
    return links.select("index").join(found, on="index", how="left", maintain_order="left")["target"]
