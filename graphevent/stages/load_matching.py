"""Staged rows against the graph: each is new, edited, already there, or a clash that stops the load.

Nothing is written to the graph here. One piece is in memory at a time.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Literal, get_args

import polars as pl

from graphevent.errors import InputError
from graphevent.graph import posts
from graphevent.graph.authors import TABLE
from graphevent.graph.batches import BATCH_SIZE
from graphevent.graph.connection import Store
from graphevent.graph.frames import frame_of, read_one
from graphevent.progress import Advance
from graphevent.readers import ReadOptions, Staged
from graphevent.readers.numbering import ROW_NUMBER
from graphevent.readers.repeats import time_tolerance
from graphevent.same_post import different_posts
from graphevent.tables import ARRIVAL, DOCUMENTS, TIME, conform

Kind = Literal["documents", "comments", "edited documents", "edited comments"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_CONTENT = ("author", "title", "description", "tags", "taken_at", "uploaded_at", "latitude", "longitude")
_TEXT = pl.concat_str("title", "description", separator="\n", ignore_nulls=True).replace("", None)
_TAGS = pl.col("tags").list.join(" ")
_PIECE_ROWS = 100_000


class ClashError(InputError):
    """Of `known` posts whose ids the graph has, these `ids` differ from the stored ones in `field`."""

    def __init__(self, noun: str, field: str, ids: list[str], known: int, message: str) -> None:
        super().__init__(message)
        self.noun, self.field, self.ids, self.known = noun, field, ids, known


class Changes:
    """What the load will write, kept as Parquet pieces."""

    def __init__(self, folder: Path, options: ReadOptions) -> None:
        self._folder, self.options = folder, options
        self._pieces: dict[Kind, list[Path]] = defaultdict(list)
        self.counts: dict[Kind, int] = defaultdict(int)
        self.unchanged = self.deleted = 0
        self._accounts: list[pl.DataFrame] = []
        self._table_platforms: set[str] = set()

    def add(self, kind: Kind, rows: pl.DataFrame) -> None:
        if rows.height:
            self._pieces[kind].append(self._folder / f"change {kind} {len(self._pieces[kind])}.parquet")
            rows.write_parquet(self._pieces[kind][-1], compression="lz4", statistics=False)
            self.counts[kind] += rows.height

    def pieces(self, kind: Kind) -> Iterator[pl.DataFrame]:
        return (pl.read_parquet(piece, glob=False) for piece in self._pieces[kind])

    def note_accounts(self, rows: pl.DataFrame, time: pl.Expr, *, is_comment: bool) -> None:
        names = ("id", "author", "platform", *posts.AUTHOR_NAMES)
        self._accounts.append(rows.select(*names, time=time, is_comment=is_comment))

    def accounts(self) -> pl.LazyFrame:
        """Who made each post of the input, and whether that post `is_new` or edited."""
        if not self._accounts:
            self.note_accounts(conform(pl.DataFrame(), DOCUMENTS).clear(), pl.lit(0), is_comment=False)
        written = pl.concat(self.scan(kind).select("id") for kind in KINDS).collect().to_series()
        return pl.concat(self._accounts).lazy().with_columns(is_new=pl.col("id").is_in(written.implode()))

    def note_platforms(self, pairs: pl.DataFrame, other: str = "platform_old") -> None:
        """A row of a plain table that is, or answers, a platform's post shows whose names the tables use."""
        mixed = pairs.filter(pl.col("platform").is_null() != pl.col(other).is_null())
        self._table_platforms.update(mixed.select(pl.coalesce("platform", other).unique()).to_series())

    def table_platforms(self, placed: pl.DataFrame) -> set[str]:
        self.note_platforms(placed.drop_nulls("document"), "on_platform")
        return self._table_platforms

    def scan(self, kind: Kind) -> pl.LazyFrame:
        if self._pieces[kind]:
            return pl.scan_parquet(self._pieces[kind], glob=False)
        return pl.LazyFrame(schema=posts.STORED_DOCUMENT if "documents" in kind else posts.STORED_COMMENT)


def as_comments(replies: pl.DataFrame) -> pl.DataFrame:
    """The Comment that a reply is once its thread is known. write/adopt_orphans.cypher does the same."""
    return replies.with_columns(
        kind=pl.lit("reply"), created_at=ARRIVAL, text=_TEXT, numbered=pl.lit(None, pl.Boolean)
    )


def match(
    store: Store | None,
    staged: Staged,
    folder: Path,
    options: ReadOptions,
    advance: Advance,
    without_deleted: Callable[[pl.DataFrame], pl.DataFrame] = lambda rows: rows,
) -> Changes:
    """`store` is None when the graph is empty, which spares every look-up."""
    changes = Changes(folder, options)
    stored_ids = _mastodon_ids(store, staged) if store and staged.documents else {}

    def pieces(paths: list[Path]) -> Iterator[pl.DataFrame]:
        for rows in _in_pieces(paths):
            kept = without_deleted(rows)
            changes.deleted += rows.height - kept.height
            yield _as_stored(kept, stored_ids)
            advance(rows.height)

    for rows in pieces(staged.documents):
        changes.note_accounts(rows, ARRIVAL, is_comment=False)
        documents = _document_form(rows).select(*posts.STORED_DOCUMENT)
        changes.add("documents", _match_documents(store, documents, changes) if store else documents)

    replies = changes.scan("documents").filter(pl.col("parent").is_not_null())
    replies = replies.select("id", "author", "platform", created_at=ARRIVAL)
    new_replies = replies.collect() if staged.comments else replies.clear().collect()
    for rows in pieces(staged.comments):
        changes.note_accounts(rows, pl.col("created_at"), is_comment=True)
        numbered = pl.col("platform").is_null() & _own_id(options).str.contains(ROW_NUMBER)
        comments = rows.with_columns(pl.col("kind").fill_null("reply"), numbered=pl.when(numbered).then(True))
        comments = _without_replies(conform(comments, pl.Schema(posts.STORED_COMMENT)), new_replies, changes)
        changes.add("comments", _match_comments(store, comments, changes) if store else comments)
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


def _own_id(options: ReadOptions) -> pl.Expr:
    return pl.col("id").str.strip_prefix(options.prefix)


def _mastodon_ids(store: Store, staged: Staged) -> dict[str, str]:
    """Each server gives a post an id of its own, so one that is stored already is known by its address."""
    toots = pl.scan_parquet(staged.documents, glob=False).filter(platform="mastodon").select("id", "url")
    given = toots.drop_nulls().collect()
    # Addresses have no index, so each query reads every post, and there must be only one.
    urls = given["url"].to_list() if given.height <= BATCH_SIZE else None
    rows = read_one(store, "read/mastodon_ids", urls=urls) if given.height else []
    stored = frame_of(rows, {"url": pl.String, "stored": pl.String})
    moved = given.join(stored, on="url").filter(~pl.col("id").is_in(stored["stored"].implode()))
    return dict(moved.sort("stored").unique("stored").select("id", "stored").iter_rows())


def _as_stored(rows: pl.DataFrame, stored_ids: dict[str, str]) -> pl.DataFrame:
    # An export writes an Author's id, which may be the account after its platform.
    platform = pl.col("platform").fill_null(TABLE) + ":"
    rows = rows.with_columns(
        pl.col("author").str.strip_prefix(platform),
        *(pl.when(pl.col(name).list.len() > 0).then(name).alias(name) for name in ("links", "mentions")),
    )
    if stored_ids:
        # The other server numbers the accounts in its own way too.
        rows = rows.with_columns(
            pl.col("^(id|parent|root|quoted)$").replace(stored_ids),
            author=pl.when(~pl.col("id").is_in(list(stored_ids))).then("author"),
        )
    return rows


def _document_form(documents: pl.DataFrame) -> pl.DataFrame:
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


def _filled(pairs: pl.DataFrame, names: Iterable[str], **others: pl.Expr) -> pl.DataFrame:
    """The edited rows. A missing value erases nothing, and an edit never moves a post to another parent."""
    return pairs.select(
        "id",
        *(
            _old(name).alias(name) if name in ("parent", "root") else pl.coalesce(name, _old(name))
            for name in names
            if name != "id"
        ),
        **others,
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
    _refuse_strangers("document", pairs, changes, time=ARRIVAL, text=_TEXT.fill_null(_TAGS))
    changes.note_platforms(pairs)
    edited = pairs.filter(_bring_news(*_CONTENT, *posts.POST_DETAILS, "url", "label", "platform"))
    restale = _bring_news(*_CONTENT, "links", "mentions", "quoted")
    changes.add("edited documents", _filled(edited, posts.STORED_DOCUMENT, restale=restale))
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
    _refuse_strangers("comment", pairs, changes, time=pl.col("created_at"), text=pl.col("text"))
    changes.note_platforms(pairs)
    fields = ("text", "author", "created_at", "platform", *posts.POST_DETAILS, *posts.REPLY_DETAILS)
    changes.add(
        "edited comments", _filled(edited := pairs.filter(_bring_news(*fields)), posts.STORED_COMMENT)
    )
    changes.unchanged += pairs.height - edited.height


def _without_replies(comments: pl.DataFrame, replies: pl.DataFrame, changes: Changes) -> pl.DataFrame:
    """Replies become Comments under their own ids, so a comment with one of those ids must be that reply."""
    pairs = _pair(comments, replies)
    _refuse("comment", pairs, _comment_clashes())
    changes.unchanged += pairs.height
    return comments.join(pairs, on="id", how="anti", maintain_order="left")


def _refuse_strangers(noun: str, pairs: pl.DataFrame, changes: Changes, **sides: pl.Expr) -> None:
    old = pairs.select(pl.col("^.*_old$").name.map(lambda name: name.removesuffix("_old")))
    compared = pairs.select(
        _own_id(changes.options),
        "author",
        "author_old",
        platform=pl.coalesce("platform", _old("platform")),
        **sides,
    ).hstack(old.select(side.alias(f"{name}_old") for name, side in sides.items()))
    strangers = different_posts(compared, changes.options.timezone)
    _refuse(noun, strangers.with_columns(id=changes.options.prefix + pl.col("id")), {"text": pl.lit(True)})


def _refuse(noun: str, pairs: pl.DataFrame, clashes: dict[str, pl.Expr]) -> None:
    for field, differs in clashes.items():
        if (clashing := pairs.filter(differs)).height:
            others = f" (as are at least {clashing.height - 1:,} more ids)" if clashing.height > 1 else ""
            zone = (
                " If they are the same, load them with the same --timezone as before."
                if field == "time"
                else ""
            )
            raise ClashError(
                noun,
                field,
                clashing["id"].to_list(),
                pairs.height,
                f"The {noun} id {clashing['id'].min()!r} is already in use with another {field}{others}, "
                f"so nothing was loaded. If these are different {noun}s, give this input ids of its own with "
                f"--prefix, as in `--prefix b-`.{zone}",
            )
