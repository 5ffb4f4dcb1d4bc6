"""Any table of documents or of comments, read by its column names."""

from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from graphevent.formulas import restored
from graphevent.readers.columns import COMMENT_NAMES, DOCUMENT_NAMES, listed, match, simplified
from graphevent.readers.containers.table import ROW, Table
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError
from graphevent.readers.values import ids
from graphevent.readers.values.cells import LIST_MARK, as_text, has_value, shown

_TWEET_COLUMNS = {"tweetid", "tweettext", "tweet", "tweeturl", "idstr", "retweetcount", "inreplytostatusid"}
_ONLY_ON_DOCUMENTS = {"title", "tags", "taken_at", "latitude", "label"}
_OWN_EXPORT = ["id", "cluster_id", "event_id", "event_name"]
_CLOCK_ALONE = r"^(?:1899-12-3[01] )?([0-9]{1,2}:[0-9]{2}.*)$"
_TWEET_ID = r"^[0-9]{17,19}$"


def holds_comments(table: Table, mapping: Mapping[str, str]) -> bool:
    fields = match(table.columns, COMMENT_NAMES, mapping)
    if (
        not {"parent", "author"} <= fields.keys()
        or _ONLY_ON_DOCUMENTS & match(table.columns, DOCUMENT_NAMES, mapping).keys()
    ):
        return False
    parent, own_id = simplified(fields["parent"]), simplified(fields.get("id", ""))
    if fields["parent"] == mapping.get("document") or parent == "document":
        return True
    names_document = parent in DOCUMENT_NAMES["id"]
    says_comment = own_id == "commentid" or simplified(fields.get("text", "")).startswith("comment")
    return names_document and (says_comment or (parent == "documentid" and bool(own_id)))


def read_comments(table: Table, sink: Sink, options: ReadOptions) -> None:
    fields = match(table.columns, COMMENT_NAMES, options.mapping)
    for field, word in (("parent", "document"), ("author", "author")):
        if field not in fields:
            raise _lacking(table, f"for each comment's {word}", word, options)
    for rows in pieces(table, fields, (), sink):
        sink.add(sink.comments, rows)


def document_fields(table: Table, options: ReadOptions) -> dict[str, str]:
    fields = match(table.columns, DOCUMENT_NAMES, options.mapping)
    has_time = bool({"taken_at", "uploaded_at"} & fields.keys())
    if not has_time and not {"id", "description"} <= fields.keys():
        raise _lacking(table, "of times", "uploaded_at", options)
    if fields.keys() <= {"taken_at", "uploaded_at"}:
        raise _lacking(table, "of ids, authors or text", "description", options)
    return fields


def read_documents(table: Table, sink: Sink, options: ReadOptions) -> None:
    fields = document_fields(table, options)
    names = {simplified(column): column for column in table.columns}
    has_time = bool({"taken_at", "uploaded_at"} & fields.keys())
    sink.platform = "twitter" if _TWEET_COLUMNS & names.keys() else None
    clock = names.get("time") if simplified(fields.get("uploaded_at", "")) == "date" else None
    extra = [
        column
        for column in (clock, names.get("datetakenunknown"))
        if column and column not in fields.values()
    ]
    any_tweet = False
    for rows in pieces(table, fields, extra, sink):
        if clock in extra:
            rows = rows.with_columns(uploaded_at=_date_and_clock(rows["uploaded_at"], rows[clock]))
        if (unknown := names.get("datetakenunknown")) in extra and {
            "taken_at",
            "uploaded_at",
        } <= fields.keys():
            rows = rows.with_columns(
                taken_at=pl.when(as_text(rows[unknown]).ne_missing("1")).then("taken_at")
            )
        if not has_time and "platform" not in fields and not sink.platform:
            is_tweet = ids.tidy(rows["id"]).str.contains(f"{_TWEET_ID}|{ids.DAMAGED}")
            rows, any_tweet = (
                rows.with_columns(platform=pl.when(is_tweet).then(pl.lit("twitter"))),
                any_tweet or is_tweet.any(),
            )
        add_documents(rows.drop(extra), sink)
    if not has_time:
        if not (any_tweet or sink.platform or "platform" in fields):
            raise _lacking(table, "of times", "uploaded_at", options)
        sink.note("There is no column of times, so the ids are read as tweet ids, which hold their time.")
    if "id" not in fields:
        sink.note("There is no column of ids, so each row's id is made from its content.")


def pieces(
    table: Table, fields: Mapping[str, str], extra: Sequence[str], sink: Sink
) -> Iterator[pl.DataFrame]:
    """The table's rows, with a column for each field, each of `extra` under its own name, and `row`."""
    sink.begin(table.name, table.unit)
    sink.report.understood.update(fields)
    wanted = list(dict.fromkeys([*fields.values(), *extra]))
    for piece in table.pieces(wanted, sink):
        if all(dtype == pl.String for dtype in piece.drop(ROW).dtypes):
            # Files that were joined end to end repeat their header.
            is_header = pl.all_horizontal(
                piece[name].str.strip_chars_start("\ufeff ").eq_missing(name) for name in wanted[:2]
            )
            rows = piece.filter(~is_header)
            sink.not_post(piece.height - rows.height)
            is_export = list(table.columns[:4]) == _OWN_EXPORT
            piece = rows.with_columns(restored(pl.col(pl.String))) if is_export else rows
        columns = {field: piece[column] for field, column in fields.items()}
        yield pl.DataFrame({**columns, **{name: piece[name] for name in extra}, "row": piece[ROW]})


def add_documents(rows: pl.DataFrame, sink: Sink) -> None:
    if "tags" in rows.columns:
        # An empty cell means no tags; only a table without the column has its hashtags taken instead.
        rows = rows.with_columns(tags=as_text(rows["tags"]).fill_null(LIST_MARK))
    if "repost_of" in rows.columns:
        original = as_text(rows["repost_of"])
        is_repost = has_value(original) & ~original.is_in(["0", "-1"])
        renamed = {"repost_of": "parent", "uploaded_at": "created_at"}
        reposts = rows.filter(is_repost).select("row", "^(id|author|platform|repost_of|uploaded_at)$")
        sink.add(sink.comments, reposts.rename(renamed, strict=False).with_columns(kind=pl.lit("repost")))
        rows = rows.filter(~is_repost).drop("repost_of")
    sink.add(sink.documents, rows)


def _date_and_clock(date: pl.Series, clock: pl.Series) -> pl.Series:
    day = as_text(date).str.strip_chars().str.replace(r" 00:00:00(?:\.0+)?$", "")
    time = as_text(clock).str.strip_chars().str.extract(_CLOCK_ALONE)
    return (day + " " + time).zip_with(time.is_not_null() & ~day.str.contains(":").fill_null(True), day)


def _lacking(table: Table, what: str, field: str, options: ReadOptions) -> NoPostsError:
    absent = [column for column in options.mapping.values() if column and column not in table.columns]
    misnamed = f" It has no column {shown(absent[0])}, which --map names." if absent else ""
    return NoPostsError(
        table.name,
        f"has no column {what}.{misnamed} Its columns are {listed(table.columns) or 'none'}. "
        f"Name one with --map {field}=COLUMN.",
    )
