"""Any table of documents or of comments, read by its column names."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import polars as pl

from graphevent.readers import edits
from graphevent.readers.columns import COMMENT_NAMES, DOCUMENT_NAMES, match, present, simplified
from graphevent.readers.containers.table import ROW, Table
from graphevent.readers.formats import table_values as values
from graphevent.readers.formats import tools
from graphevent.readers.formats.table_plan import TIMES, Plan, audience_columns, lacking
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError
from graphevent.readers.spool import Spool
from graphevent.readers.values import ids, places
from graphevent.readers.values.cells import as_text, filled, text
from graphevent.tables import DOCUMENTS

_ONLY_ON_DOCUMENTS = {"title", "tags", "taken_at", "latitude", "label"}
_EXPORTS = (["id", "cluster_id", "event_id", "event_name"], ["id", "parent", "document_id", "event_id"])
_OF_A_REPOST = "^(row|id|author|handle|display_name|platform|audience|repost_of|uploaded_at)$"
_JOINED = {"more_text", "private", "public", "visibility", "type"}


def is_our_output(table: Table) -> bool:
    """An export, or what `watch` or `digest` has printed."""
    columns = set(table.columns)
    is_export = (
        edits.MARK in columns or table.columns[:4] in _EXPORTS or {"event_id", "event_name"} <= columns
    )
    return is_export or {"name", "headline", "documents", "start"} <= columns


def holds_comments(table: Table, mapping: Mapping[str, str]) -> bool:
    if table.columns[:4] == _EXPORTS[1] or tools.recognise(table.columns):
        return table.columns[:4] == _EXPORTS[1]
    fields, others = (match(table.columns, names, mapping) for names in (COMMENT_NAMES, DOCUMENT_NAMES))
    if not {"parent", "author"} <= fields.keys() or _ONLY_ON_DOCUMENTS & others.keys():
        return False
    parent, own_id = simplified(fields["parent"]), simplified(fields.get("id", ""))
    if fields["parent"] == mapping.get("document") or parent == "document":
        return True
    says_comment = own_id == "commentid" or simplified(fields.get("text", "")).startswith("comment")
    return parent in DOCUMENT_NAMES["id"] and (says_comment or (parent == "documentid" and bool(own_id)))


def read_comments(table: Table, sink: Sink, options: ReadOptions) -> None:
    sink.report.understood = fields = match(table.columns, COMMENT_NAMES, options.mapping)
    for field, word in (("parent", "document"), ("author", "author")):
        if field not in fields:
            raise lacking(table, f"for each comment's {word}", word, options.mapping)
    sources = {field: [one] for field, one in fields.items()} | audience_columns(table, options.mapping, sink)
    unused = [column for column in table.columns if column not in fields.values()]
    times = [] if "created_at" in options.mapping else present(unused, COMMENT_NAMES["created_at"])
    for piece in pieces(table, [*chain(*sources.values()), *times], sink):
        rows = _fields(piece, sources)
        if "created_at" in fields:
            time = values.exact_time(rows["created_at"], rows, [piece[one] for one in times], sink)
            rows = rows.with_columns(created_at=values.in_zone(time, rows, fields["created_at"], sink))
        sink.add(sink.comments, values.with_links(rows, text(rows, "text")).drop("zone", strict=False))


def read_documents(table: Table, sink: Sink, options: ReadOptions) -> None:
    if table.columns[:2] == ["id", "name"] and {"start", "end", "documents", "headline"} <= {*table.columns}:
        raise NoPostsError(table.name, "lists events, not posts. `graphevent correct` applies edited names.")
    plan, waiting, originals = Plan(table, sink, options), Spool(sink.documents.scratch), []
    for number, piece in enumerate(pieces(table, plan.wanted, sink)):
        if not number:
            plan.check_against(piece)
        rows = _settled(piece, plan, sink)
        plan.watch(piece, rows)
        if "is_repost" in rows.columns and "repost_of" not in plan.sources and "id" in rows.columns:
            # A repost that names no original waits until every post that it may repeat has been seen.
            is_bare = text(rows, "is_repost").str.contains(values.TRUE).fill_null(False)
            words, name = text(rows, "description"), text(rows, "handle").fill_null(text(rows, "author"))
            key = words.zip_with(is_bare, "RT @" + name + ": " + words).str.head(99).str.to_lowercase().hash()
            waiting.add(rows.with_columns(key=key).filter(is_bare))
            originals.append(pl.DataFrame({"key": key, "repost_of": text(rows, "id")}).filter(~is_bare))
            rows = rows.filter(~is_bare)
        _add(rows, sink)
    for rows in waiting.drain():
        rows = rows.join(pl.concat(originals).group_by("key").min(), "key", "left", maintain_order="left")
        if rows["repost_of"].has_nulls():
            sink.note("Reposts whose original is neither named nor in the file are read as posts.")
        _add(rows, sink)
    plan.explain()


def pieces(table: Table, wanted: Sequence[str], sink: Sink) -> Iterator[pl.DataFrame]:
    is_export = table.columns[:4] in _EXPORTS or edits.MARK in table.columns
    for piece in edits.export_pieces(table, wanted, sink) if is_export else table.read(wanted, sink):
        if all(dtype == pl.String for dtype in piece.drop(ROW).dtypes):
            # Files that were joined end to end repeat their header.
            same = (one.str.strip_chars_start("\ufeff ").eq_missing(one.name) for one in [*piece][1:3])
            is_header = pl.select(pl.all_horizontal(same)).to_series()
            sink.not_post(int(is_header.sum()))
            piece = piece.filter(~is_header)
        yield piece


def _fields(piece: pl.DataFrame, sources: Mapping[str, list[str]]) -> pl.DataFrame:
    fields: dict[str, pl.Series | pl.Expr] = {"row": piece[ROW]}
    for field, columns in sources.items():
        texts = [as_text(piece[one]) for one in columns] if len(columns) > 1 or field in _JOINED else []
        if field in _JOINED:
            fields[field] = pl.concat_str(texts, separator="\n", ignore_nulls=True)
        else:
            filled_ones = (one.replace(["", "0"], None) for one in texts)
            fields[field] = pl.coalesce(*filled_ones, *texts) if texts else piece[columns[0]]
    return values.details(values.audience(pl.select(one.alias(name) for name, one in fields.items())))


def _settled(piece: pl.DataFrame, plan: Plan, sink: Sink) -> pl.DataFrame:
    rows = _fields(piece, plan.sources)
    for field in plan.mapped.keys() & {"id", "author", "latitude", "longitude", "parent", *TIMES}:
        if rows.schema.get(field) == pl.String:
            # A path through a list gives a list, of which the first counts.
            rows = rows.with_columns(pl.col(field).str.replace(r"(?s)^\x1f([^\x1f]*).*", "$1"))
    if tool := plan.tool:
        needed = {name for value in tool.then.values() for name in value.meta.root_names()}
        then = {field: value for field, value in tool.then.items() if field not in plan.mapped}
        rows = rows.with_columns(**{name: text(rows, name) for name in needed}).with_columns(**then)
        rows = rows if "id" in plan.sources else rows.drop("id", strict=False)
        if not tool.platform and "platform" not in plan.sources:
            rows = rows.with_columns(platform=ids.platforms(text(rows, "url")))
    rows = values.references(places.settled(rows), is_tool=bool(tool))
    for field in TIMES & plan.sources.keys():
        time = values.date_and_clock(*piece[plan.halves[field]]) if field in plan.halves else rows[field]
        if field == "uploaded_at":
            time = values.exact_time(time, rows, [piece[one] for one in plan.times], sink)
        elif "taken_is_unknown" in rows.columns and "uploaded_at" in rows.columns:
            time = as_text(time).set(text(rows, "taken_is_unknown").eq_missing("1"), None)
        rows = rows.with_columns(values.in_zone(time, rows, plan.sources[field][0], sink).alias(field))
    if "is_no_post" in rows.columns:
        sink.not_post(int(rows["is_no_post"].sum()))
        rows = rows.filter(~pl.col("is_no_post"))
    return values.words(rows, sink.platform)


def _add(rows: pl.DataFrame, sink: Sink) -> None:
    if (is_repost := filled(text(rows, "repost_of")).is_not_null()).any():
        reposts = rows.filter(is_repost).select(_OF_A_REPOST, kind=pl.lit("repost"))
        renamed = {"repost_of": "parent", "uploaded_at": "created_at"}
        sink.add(sink.comments, reposts.rename(renamed, strict=False))
    kept = (name for name in (*DOCUMENTS, "machine_tags", "audience", "row") if name in rows.columns)
    sink.add(sink.documents, rows.filter(~is_repost).select(kept))
