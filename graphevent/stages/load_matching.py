"""Staged rows against the graph: each is new, edited, already there, or a clash that stops the load.

Nothing is written to the graph here. One piece is in memory at a time.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import polars as pl

from graphevent.errors import InputError
from graphevent.graph import posts
from graphevent.graph.connection import Store
from graphevent.progress import Advance
from graphevent.readers import Staged
from graphevent.readers.numbering import ROW_NUMBER
from graphevent.readers.repeats import time_tolerance
from graphevent.tables import ARRIVAL, TIME

Kind = Literal["documents", "comments", "edited documents", "edited comments"]

_CONTENT = ("author", "title", "description", "tags", "taken_at", "uploaded_at", "latitude", "longitude")
_PIECE_ROWS = 100_000


class Changes:
    """What the load will write, kept as Parquet pieces."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._pieces: dict[Kind, list[Path]] = defaultdict(list)
        self.counts: dict[Kind, int] = defaultdict(int)
        self.unchanged = 0

    def add(self, kind: Kind, rows: pl.DataFrame) -> None:
        if rows.height:
            self._pieces[kind].append(self._folder / f"change {kind} {len(self._pieces[kind])}.parquet")
            rows.write_parquet(self._pieces[kind][-1], compression="lz4", statistics=False)
            self.counts[kind] += rows.height

    def pieces(self, kind: Kind) -> Iterator[pl.DataFrame]:
        return (pl.read_parquet(piece, glob=False) for piece in self._pieces[kind])

    def scan(self, kind: Literal["documents", "comments"]) -> pl.LazyFrame:
        if self._pieces[kind]:
            return pl.scan_parquet(self._pieces[kind], glob=False)
        return pl.LazyFrame(schema=posts.STORED_DOCUMENT if kind == "documents" else posts.STORED_COMMENT)


def as_comments(replies: pl.DataFrame) -> pl.DataFrame:
    """The Comment that a reply is once its thread is known. write/adopt_orphans.cypher does the same."""
    text = pl.concat_str("title", "description", separator="\n", ignore_nulls=True).replace("", None)
    return replies.with_columns(
        kind=pl.lit("reply"), created_at=ARRIVAL, text=text, numbered=pl.lit(None, pl.Boolean)
    )


def match(store: Store | None, staged: Staged, folder: Path, prefix: str, advance: Advance) -> Changes:
    """`store` is None when the graph is empty, which spares every look-up."""
    changes = Changes(folder)
    for rows in _in_pieces(staged.documents):
        documents = _stored_form(rows)
        changes.add("documents", _match_documents(store, documents, changes) if store else documents)
        advance(rows.height)

    replies = changes.scan("documents").filter(pl.col("parent").is_not_null())
    replies = replies.select("id", "author", "platform", created_at=ARRIVAL)
    new_replies = replies.collect() if staged.comments else replies.clear().collect()
    for rows in _in_pieces(staged.comments):
        numbered = pl.col("platform").is_null() & pl.col("id").str.strip_prefix(prefix).str.contains(
            ROW_NUMBER
        )
        comments = rows.with_columns(pl.col("kind").fill_null("reply"), numbered=pl.when(numbered).then(True))
        comments = _without_replies(comments, new_replies, changes)
        changes.add("comments", _match_comments(store, comments, changes) if store else comments)
        advance(rows.height)
    return changes


def _in_pieces(paths: list[Path]) -> Iterator[pl.DataFrame]:
    """Pieces of an even size, since a folder of small files would otherwise cost a transaction each."""
    held: list[pl.DataFrame] = []
    for number, path in enumerate(paths, 1):
        held.append(pl.read_parquet(path, glob=False).with_columns(pl.col(TIME).dt.epoch("ms")))
        rows, megabytes = (
            sum(frame.height for frame in held),
            sum(frame.estimated_size("mb") for frame in held),
        )
        if number == len(paths) or rows >= _PIECE_ROWS or megabytes > 100:
            yield pl.concat(held)
            held = []


def _stored_form(documents: pl.DataFrame) -> pl.DataFrame:
    def other(name: str) -> pl.Expr:
        return pl.when(pl.col(name) != pl.col("id")).then(name)

    tags = pl.col("tags").list.drop_nulls()
    located = pl.col("latitude").is_not_null() & pl.col("longitude").is_not_null()
    return documents.with_columns(
        pl.when(located).then(pl.col("latitude", "longitude")),
        parent=pl.coalesce(other("parent"), other("root")),
        root=other("root"),
        tags=pl.when(tags.list.len() > 0).then(tags),
    )


def _old(name: str) -> pl.Expr:
    return pl.col(f"{name}_old")


def _differ(*names: str) -> pl.Expr:
    """Whether any of these has one value here and another in the graph. A missing value is not another."""
    return pl.any_horizontal((pl.col(name) != _old(name)).fill_null(False) for name in names)


def _bring_news(*names: str) -> pl.Expr:
    return pl.any_horizontal(
        pl.col(name).is_not_null() & pl.col(name).ne_missing(_old(name)) for name in names
    )


def _pair(rows: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Each known row beside its stored form. A time that is only rounded otherwise becomes the stored one."""
    pairs = rows.join(known.rename(lambda name: name if name == "id" else f"{name}_old"), on="id")
    tolerance = time_tolerance(pl.coalesce("platform", _old("platform")))
    return pairs.with_columns(
        pl.when((pl.col(name) - _old(name)).abs() <= tolerance).then(_old(name)).otherwise(name).alias(name)
        for name in ("taken_at", "uploaded_at", "created_at")
        if name in known.columns
    )


def _document_clashes() -> dict[str, pl.Expr]:
    # Owners correct the time taken, so it tells documents apart only where an upload time is lacking.
    other_time = pl.coalesce(
        pl.col("uploaded_at") != _old("uploaded_at"),
        pl.col("taken_at") != _old("taken_at"),
        pl.coalesce(_old("uploaded_at"), _old("taken_at")) != ARRIVAL,
    )
    return {"platform": _differ("platform"), "author": _differ("author"), "time": other_time}


def _match_documents(store: Store, rows: pl.DataFrame, changes: Changes) -> pl.DataFrame:
    comments = posts.known_comments(store, rows["id"])
    pairs = _pair(rows, posts.known_documents(store, rows["id"]))
    # A reply that is stored as a Comment has no quarrel with a Document that happens to have its id.
    is_comment = pl.col("parent").is_not_null() & pl.col("id").is_in(comments["id"].implode())
    pairs = pairs.filter(~(is_comment & pl.any_horizontal(_document_clashes().values()).fill_null(False)))
    _refuse("document", pairs, _document_clashes())
    edited = pairs.filter(_bring_news(*_CONTENT, "url", "label", "platform"))
    changes.add("edited documents", edited.select(*rows.columns, restale=_bring_news(*_CONTENT)))
    changes.unchanged += pairs.height - edited.height
    rows = rows.join(pairs, on="id", how="anti", maintain_order="left")

    # A reply may be stored as a Comment. So may a row from a table that does not say that it is a reply.
    pairs = _pair(as_comments(rows), comments)
    same = (
        (pl.col("author") == _old("author"))
        & (pl.col("created_at") == _old("created_at"))
        & ~_differ("platform")
    )
    pairs = pairs.filter(pl.col("parent").is_not_null() | (same & _old("numbered").is_null()))
    _note_known_comments(pairs, changes)
    return rows.join(pairs, on="id", how="anti", maintain_order="left")


def _match_comments(store: Store, rows: pl.DataFrame, changes: Changes) -> pl.DataFrame:
    pairs = _pair(rows, posts.known_comments(store, rows["id"]))
    _note_known_comments(pairs, changes)
    rows = rows.join(pairs, on="id", how="anti", maintain_order="left")
    orphans = posts.known_documents(store, rows["id"]).filter(pl.col("parent").is_not_null())
    return _without_replies(rows, orphans.select("id", "author", "platform", created_at=ARRIVAL), changes)


def _comment_clashes() -> dict[str, pl.Expr]:
    return {"platform": _differ("platform"), "author": _differ("author"), "time": _differ("created_at")}


def _note_known_comments(pairs: pl.DataFrame, changes: Changes) -> None:
    # A table may name a thread's root where the platform names the parent. Equal times then settle it.
    unproven = (pl.col("created_at") - _old("created_at")).is_null() | pl.col("numbered").is_not_null()
    _refuse("comment", pairs, _comment_clashes() | {"document": _differ("parent") & unproven})
    edited = pairs.filter(_bring_news("text", "author", "created_at", "platform"))
    changes.add("edited comments", edited.select(*posts.STORED_COMMENT))
    changes.unchanged += pairs.height - edited.height


def _without_replies(comments: pl.DataFrame, replies: pl.DataFrame, changes: Changes) -> pl.DataFrame:
    """Replies become Comments under their own ids, so a comment with one of those ids must be that reply."""
    pairs = _pair(comments, replies)
    _refuse("comment", pairs, _comment_clashes())
    changes.unchanged += pairs.height
    return comments.join(pairs, on="id", how="anti", maintain_order="left")


def _refuse(noun: str, pairs: pl.DataFrame, clashes: dict[str, pl.Expr]) -> None:
    for field, differs in clashes.items():
        if (clashing := pairs.filter(differs)).height:
            others = f" (as are at least {clashing.height - 1:,} more ids)" if clashing.height > 1 else ""
            zone = (
                " If they are the same, load them with the same --timezone as before."
                if field == "time"
                else ""
            )
            raise InputError(
                f"The {noun} id {clashing['id'].min()!r} is already in use with another {field}{others}, "
                f"so nothing was loaded. If these are different {noun}s, give this input ids of its own with "
                f"--prefix, as in `--prefix b-`.{zone}"
            )
