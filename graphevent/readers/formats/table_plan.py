"""How one table of posts is read, and what the user must hear of columns that may be misread or missed."""

import re
from collections.abc import Container, Mapping
from itertools import chain

import polars as pl

from graphevent.readers import columns as names
from graphevent.readers.columns import AUDIENCE_NAMES, DOCUMENT_NAMES, described, listed, present, simplified
from graphevent.readers.containers.table import Table
from graphevent.readers.formats import tools
from graphevent.readers.formats.table_values import FALSE
from graphevent.readers.numbering import ROW_NUMBER
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.source import NoPostsError
from graphevent.readers.values import ids, places
from graphevent.readers.values.cells import filled, shown, text

_TWEET_COLUMNS = r"tweet(?:id|text|url)?|idstr|retweetcount|inreplyto(?:status|tweet)id"
# The field that a column's name suggests; and names that suggest something else after all.
_LIKELY = {
    "parent": "repl(?:y|ied)|parent|responseto|commenton|thread|conversation",
    "repost_of": "retweet|repost|reblog|reshare|^shared|^rt",
    "latitude": "lat$|latitude",
    "longitude": "(?:lon|lng|long)$|longitude",
    "point": "coord|^geo(?!graph)|gps",
    "event": "^(?:event)?label$",
}
_UNLIKELY = "count|num|total|user|name|author|date|time|text|setting|enabled|(?:tweet|post|blog|share)s$"
_FLAG = "(?i)^(?:true|false|wahr|falsch|vrai|faux)$"
_WORDS = r"\pL \pL|[\p{Han}\p{Thai}]"
# Beside tweets, `location` is the author's, and `geo` has the latitude first.
_NOT_GEOJSON = ("location", "geo", "geocoordinates")
_ORDER = "--map lat_lon=COLUMN or lon_lat=COLUMN overrides that."
TIMES = {"taken_at", "uploaded_at"}


class Plan:
    """`sources` has each field's columns, best first. `times` may hold the time of upload in another form."""

    def __init__(self, table: Table, sink: Sink, options: ReadOptions) -> None:
        self._table, self._sink, self._mapping = table, sink, options.mapping
        self.tool, self.mapped = tools.recognise(table.columns), names.mapped(DOCUMENT_NAMES, options.mapping)
        is_twitter = any(re.fullmatch(_TWEET_COLUMNS, simplified(column)) for column in table.columns)
        sink.platform = self.tool.platform if self.tool else "twitter" if is_twitter else None
        self.sources = sources = self._find_sources() | audience_columns(table, options.mapping, sink)
        if not TIMES & sources.keys() and not {"id", "description"} <= sources.keys():
            raise lacking(table, "of times", "uploaded_at", options.mapping)
        if sources.keys() & DOCUMENT_NAMES <= TIMES:
            raise lacking(table, "of ids, authors or text", "description", options.mapping)
        self.halves = {field: pair for field in TIMES & sources.keys() if (pair := self._halves(field))}
        used = [*chain(*sources.values(), *self.halves.values())]
        self._unused = unused = [column for column in table.columns if column not in used]
        self.times = [] if "uploaded_at" in self.mapped else present(unused, DOCUMENT_NAMES["uploaded_at"])
        has = {*sources, *options.mapping, *(_LIKELY if self.tool else ())}
        if {"latitude", "longitude"} <= has or has & {"lat_lon", "lon_lat"}:
            has |= {"latitude", "longitude", "point"}
        if "label" in has or options.labels is not None:
            has.add("event")
        self._likely = {one: field for field in _LIKELY for one in unused if _suggests(one, field, has)}
        is_sure = present(sources.get("description", ()), ("text", "fulltext", "description", "body"))
        self.wanted = [*used, *self.times, *self._likely, *present(unused, DOCUMENT_NAMES["description"])]
        self.wanted += [] if is_sure else unused[:100]
        self._filled: set[str] = set()
        self._telling: set[str] = set()

    def _find_sources(self) -> dict[str, list[str]]:
        columns = self._table.columns
        sources = {field: [one] for field, one in names.match(columns, DOCUMENT_NAMES, self._mapping).items()}
        own = described("taken_is_unknown: datetakenunknown;" + (self.tool.columns if self.tool else ""))
        if self._sink.platform == "twitter" and present(sources.get("point", ()), _NOT_GEOJSON):
            own = described("point:; lat_lon: geocoordinates geo") | own
        if "" in (self.mapped.get("latitude"), self.mapped.get("longitude")):
            own |= {field: [] for field in places.PAIRS}
        for field in (field for field in own if field not in self.mapped):
            # A tool's own numbers for threads are no ids of posts, and its search keywords no tags.
            usual = sources.get(field, []) if own[field] and field not in ("root", "tags") else []
            sources[field] = present(columns, own[field]) or usual
        more = [one for one in sources.get("more_text", ()) if [one] != sources.get("description")]
        return {field: found for field, found in (sources | {"more_text": more}).items() if found}

    def _halves(self, field: str) -> list[str] | None:
        """The columns of a time that may be split in two, such as upload_date and upload_time."""
        name = simplified(self.sources[field][0])
        pair = present(self._table.columns, [name.replace("time", "date"), name.replace("date", "time")])
        others = {found[0] for other, found in self.sources.items() if other != field}
        return pair if len({*pair} - others) == 2 else None

    def check_against(self, piece: pl.DataFrame) -> None:
        """Names can mislead, so the first rows have the last word."""
        sources, unused = self.sources, [column for column in self._unused if column in piece.columns]
        if not {*TIMES, "platform"} & sources.keys() and not self._sink.platform:
            if not ids.tidy(piece[sources["id"][0]]).str.contains(f"^[0-9]{{17,19}}$|{ids.DAMAGED}").any():
                raise lacking(self._table, "of times", "uploaded_at", self._mapping)
            self._sink.platform = "twitter"
        is_counted = "root" in sources and text(piece, sources["root"][0]).str.contains(ROW_NUMBER).any()
        if is_counted and not self.tool and "parent" not in sources and "root" not in self.mapped:
            # Small numbers may count the threads, and not name their first posts.
            self._likely[sources.pop("root")[0]] = "parent"
        is_chosen = "description" in self.mapped
        spare = [] if is_chosen else present(unused, DOCUMENT_NAMES["description"])
        texts = sources.pop("description", []) + spare
        while texts and (cells := text(piece, texts[0])).count() and cells.str.contains(_FLAG).all():
            if is_chosen:
                raise NoPostsError(self._table.name, f"has true or false in {listed(texts)}. Correct --map.")
            texts.pop(0)
        if texts:
            sources["description"] = [texts[0], *(one for one in texts[1:] if one not in unused)]
        elif not is_chosen:
            self._explain_no_text(piece[unused] if unused else pl.DataFrame())

    def _explain_no_text(self, unused: pl.DataFrame) -> None:
        words = {one: text(unused, one).str.count_matches(_WORDS).sum() for one in unused.columns}
        best = max(words, key=words.__getitem__) if any(words.values()) else None
        fix = f"If it is {shown(best)}, pass --map description={best}" if best else "--map can name one."
        if best and not self.sources.keys() & {"title", "tags", "latitude", "lat_lon", "lon_lat"}:
            fix += " (--map description= loads it without)."
            raise NoPostsError(self._table.name, f"has no column of text. {fix}")
        if best or not self.sources.keys() & {"title", "tags"}:
            self._sink.note(f"There is no column of text. {fix}")

    def watch(self, piece: pl.DataFrame, rows: pl.DataFrame) -> None:
        for field in {*self.mapped, "author", "description", "latitude"} - self._filled:
            self._filled |= {field} if text(rows, field).str.contains(r"[^\s\x1f]").any() else set()
        for column in {*self._likely, *self.sources.get("point", ())} - self._telling:
            says_nothing = filled(text(piece, column)).str.contains(rf"{FALSE}|^\[\]$|^\x1f$").all()
            self._telling |= set() if says_nothing else {column}

    def explain(self) -> None:
        sources, report, note = self.sources, self._sink.report, self._sink.note
        point = sources.get("point", [""])[0]
        if "latitude" not in self._filled:
            self._likely |= {point: "latitude"} if _suggests(point, "point", ()) else {}
            self._filled -= {*places.PAIRS}
            if "point" not in self.mapped:
                sources.pop("point", None)
        elif point in self._telling and "latitude" not in sources:
            note(f"Column {shown(point)} is read latitude first, unless it is a list or GeoJSON; {_ORDER}")
        report.understood |= {field: sources[field][0] for field in DOCUMENT_NAMES if field in sources}
        report.format = self.tool.name if self.tool else report.format
        for field in sorted({*self.mapped, "author", "description"} & sources.keys() - self._filled):
            note(f"Column {listed(sources[field])} gives no {field}; --map {field}=COLUMN names another.")
        for column, field in self._likely.items():
            if column in self._telling:
                note(f"Column {shown(column)} is not read. If it is the {field}, pass --map {field}={column}")
        if not TIMES & sources.keys():
            note("There is no column of times, so the ids are read as tweet ids, which hold their time.")
        if "author" not in sources and "author" not in self.mapped:
            own = " If these are one person's photos, add one with the same name in every row."
            note(
                "There is no column of authors; --map author=COLUMN names one."
                + own * ("taken_at" in sources)
            )
        if "id" not in sources:
            note("There is no column of ids, so each row's id is made from its content.")


def _suggests(column: str, field: str, settled: Container[str]) -> bool:
    name = simplified(column)
    return field not in settled and bool(re.search(_LIKELY[field], name)) and not re.search(_UNLIKELY, name)


def audience_columns(table: Table, mapping: Mapping[str, str], sink: Sink) -> dict[str, list[str]]:
    usual = {**AUDIENCE_NAMES, "visibility": []} if "private" in mapping else AUDIENCE_NAMES
    usual = usual | {field: [simplified(mapping[field])] for field in {"private", "public"} & {*mapping}}
    found = {field: columns for field in usual if (columns := present(table.columns, usual[field]))}
    for field in (field for field in found if field != "type"):
        sink.report.understood.setdefault("public" if field == "public" else "private", found[field][0])
        # Nothing tells whether a broken row is public.
        sink.secret = re.compile("")
    return found


def lacking(table: Table, what: str, field: str, mapping: Mapping[str, str]) -> NoPostsError:
    absent = [column for column in mapping.values() if column and column not in table.columns]
    misnamed = f" It has no column {shown(absent[0])}, which --map names." if absent else ""
    fix = f"Its columns are {listed(table.columns) or 'none'}. Name one with --map {field}=COLUMN."
    return NoPostsError(table.name, f"has no column {what}.{misnamed} {fix}")
