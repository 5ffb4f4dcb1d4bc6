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

_TWEET_COLUMNS = {
    *("tweetid", "tweettext", "tweet", "tweeturl", "idstr", "retweetcount"),
    *("inreplytostatusid", "inreplytotweetid"),
}
_ONLY_ON_DOCUMENTS = {"title", "tags", "taken_at", "latitude", "label"}
_OWN_EXPORT = ["id", "cluster_id", "event_id", "event_name"]
_CLOCK_ALONE = (
    r"(?i)^(?:1899-12-3[01] )?([0-9]{1,2}(?:[:h][0-9]{2}.*|(?:\.[0-9]{2}){1,2}(?: ?[ap]m)?| ?[ap]m))$"
)
_WHOLE_TIME = r"[0-9][T ,]+[0-9]{1,2}:[0-9]{2}|^[0-9]{9,}"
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
    halves = _dates_and_clocks(fields, names)
    is_reddit = "subreddit" in names or {"linkid", "parentid"} <= names.keys()
    if is_reddit and "linkid" in names and "root" not in options.mapping:
        fields.setdefault("root", names["linkid"])
    extra = [column for pair in halves.values() for column in pair]
    extra += [names["datetakenunknown"]] if "datetakenunknown" in names else []
    _note_unused_label(table, fields, options, sink)
    any_tweet = False
    for rows in pieces(table, fields, extra, sink):
        for field, (date, clock) in halves.items():
            rows = rows.with_columns(_date_and_clock(rows[date], rows[clock]).alias(field))
        if is_reddit:
            rows = rows.with_columns(
                _reddit_ids(rows[field]) for field in ("id", "parent", "root") if field in fields
            )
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
    if "author" not in fields and "author" not in options.mapping:
        sink.note("There is no column of authors; --map author=COLUMN names one.")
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


def _dates_and_clocks(fields: Mapping[str, str], names: Mapping[str, str]) -> dict[str, tuple[str, str]]:
    """The times that may be split in two columns, such as upload_date and upload_time."""
    halves = {}
    for field in ("taken_at", "uploaded_at"):
        name = simplified(fields.get(field, ""))
        date, clock = name.replace("time", "date"), name.replace("date", "time")
        others = {simplified(column) for other, column in fields.items() if other != field}
        if date != clock and {date, clock} <= names.keys() - others:
            halves[field] = names[date], names[clock]
    return halves


def _reddit_ids(column: pl.Series) -> pl.Series:
    """A reply names its parent t1_abc or t3_abc, whose own id is abc."""
    return as_text(column).str.replace(r"^t[13]_", "")


def _note_unused_label(table: Table, fields: Mapping[str, str], options: ReadOptions, sink: Sink) -> None:
    if "label" in fields or options.labels is not None or {"event", "label"} & options.mapping.keys():
        return
    for column in table.columns:
        if simplified(column) in ("label", "eventlabel"):
            sink.note(
                f"Column {shown(column)} is not read. If it is the true event, pass --map event={column}"
            )


def _date_and_clock(date: pl.Series, clock: pl.Series) -> pl.Series:
    day = as_text(date).str.strip_chars().str.replace(r" 00:00:00(?:\.0+)?$", "")
    time = as_text(clock).str.strip_chars().str.extract(_CLOCK_ALONE)
    time = time.str.replace(r"^([0-9]+)\.([0-9]{2})\.", "$1:$2:").str.replace(
        r"^([0-9]+)\.([0-9]{2})\b", "$1:$2"
    )
    # A column named as the clock may hold the whole time, and then it is better than the bare day.
    by_clock = time.is_null() & as_text(clock).str.contains(_WHOLE_TIME).fill_null(False)
    alone = as_text(clock).zip_with(by_clock & ~day.str.contains(":|^[0-9]{9,}").fill_null(False), day)
    return (day + " " + time).zip_with(time.is_not_null() & ~day.str.contains(":").fill_null(True), alone)


def _lacking(table: Table, what: str, field: str, options: ReadOptions) -> NoPostsError:
    absent = [column for column in options.mapping.values() if column and column not in table.columns]
    misnamed = f" It has no column {shown(absent[0])}, which --map names." if absent else ""
    return NoPostsError(
        table.name,
        f"has no column {what}.{misnamed} Its columns are {listed(table.columns) or 'none'}. "
        f"Name one with --map {field}=COLUMN.",
    )
