"""How one table of posts is read, and what the user must hear of columns that may be misread or missed."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import chain

import polars as pl

from graphevent.readers.columns import (
    AUDIENCE_NAMES,
    DOCUMENT_NAMES,
    described,
    listed,
    mapped,
    match,
    present,
    simplified,
)
from graphevent.readers.containers.table import Table
from graphevent.readers.formats import tools
from graphevent.readers.formats.table_values import FALSE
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


class Plan:
    def __init__(self, table: Table, sink: Sink, options: ReadOptions) -> None:
        self._table, self._sink, self._mapping = table, sink, options.mapping
        columns, given = table.columns, mapped(DOCUMENT_NAMES, options.mapping)
        self.tool, self.mapped = tools.recognise(columns), set(given)
        is_twitter = any(re.fullmatch(_TWEET_COLUMNS, simplified(column)) for column in columns)
        sink.platform = self.tool.platform if self.tool else "twitter" if is_twitter else None
        sources = {
            field: [column] for field, column in match(columns, DOCUMENT_NAMES, options.mapping).items()
        }
        names = described("taken_is_unknown: datetakenunknown;" + (self.tool.columns if self.tool else ""))
        if sink.platform == "twitter":
            # Here `location` is the author's, and `geo` has the latitude first.
            names = described("point: coordinates coords; lat_lon: geocoordinates geo latlong latlon") | names
        if "" in (given.get("latitude"), given.get("longitude")):
            names |= {field: [] for field in places.PAIRS}
        for field, usual in names.items():
            found = [
                one
                for one in present(columns, usual)
                if field != "more_text" or [one] != sources.get("description")
            ]
            if field not in given and (found or field != "description"):
                sources[field] = found
        # Each field's columns, best first.
        self.sources = {
            field: one
            for field, one in (sources | audience_columns(table, options.mapping, sink)).items()
            if one
        }
        self._has_time = bool({"taken_at", "uploaded_at"} & self.sources.keys())
        if not self._has_time and not {"id", "description"} <= self.sources.keys():
            raise lacking(table, "of times", "uploaded_at", options.mapping)
        if self.sources.keys() & DOCUMENT_NAMES <= {"taken_at", "uploaded_at"}:
            raise lacking(table, "of ids, authors or text", "description", options.mapping)
        # Times that may be split in two columns, such as upload_date and upload_time.
        self.halves: dict[str, list[str]] = {}
        for field in {"taken_at", "uploaded_at"} & self.sources.keys():
            name, others = (
                simplified(self.sources[field][0]),
                [one[0] for other, one in self.sources.items() if other != field],
            )
            pair = present(columns, [name.replace("time", "date"), name.replace("date", "time")])
            self.halves |= {field: pair} if len({*pair} - {*others}) == 2 else {}
        used = [*chain(*self.sources.values(), *self.halves.values())]
        self._unused = unused = [column for column in columns if column not in used]
        self.times = [] if "uploaded_at" in given else present(unused, DOCUMENT_NAMES["uploaded_at"])
        has = {
            *self.sources,
            *options.mapping,
            *["event"] * ("label" in self.sources or options.labels is not None),
        }
        has |= (
            {"latitude", "longitude", "point"}
            if {"latitude", "longitude"} <= has or has & {"lat_lon", "lon_lat"}
            else set()
        )
        open_fields = [] if self.tool else [field for field in _LIKELY if field not in has]
        self._likely = {one: field for field in open_fields for one in unused if _suggests(one, field)}
        is_sure = simplified(self.sources.get("description", [""])[0]) in (
            "text",
            "fulltext",
            "description",
            "body",
        )
        self.wanted = [*used, *self.times, *self._likely, *present(unused, DOCUMENT_NAMES["description"])]
        self.wanted += [] if is_sure else unused[:100]
        self._counts: Counter[str] = Counter()

    def check_against(self, piece: pl.DataFrame) -> None:
        """Names can mislead, so the first rows have the last word."""
        sources, unused = self.sources, [column for column in self._unused if column in piece.columns]
        if not self._has_time and "platform" not in sources and not self._sink.platform:
            if not ids.tidy(piece[sources["id"][0]]).str.contains(f"^[0-9]{{17,19}}$|{ids.DAMAGED}").any():
                raise lacking(self._table, "of times", "uploaded_at", self._mapping)
            self._sink.platform = "twitter"
        is_counted = "root" in sources and text(piece, sources["root"][0]).str.contains("^[0-9]{1,8}$").any()
        if is_counted and not self.tool and "parent" not in sources and "root" not in self.mapped:
            # Small numbers may count the threads, and not name their first posts.
            self._likely[sources.pop("root")[0]] = "parent"
        spare = [] if "description" in self.mapped else present(unused, DOCUMENT_NAMES["description"])
        while "description" in sources and _are_flags(text(piece, sources["description"][0])):
            if "description" in self.mapped:
                raise NoPostsError(
                    self._table.name,
                    f"has true or false, not text, in {listed(sources['description'])}. Correct --map.",
                )
            del sources["description"]
            sources |= {"description": [spare.pop(0)]} if spare else {}
        if "description" in sources or "description" in self.mapped:
            return
        words = {
            one: text(piece, one).str.count_matches(r"\pL \pL|[\p{Han}\p{Thai}]").sum() for one in unused
        }
        best = max(words, key=words.__getitem__) if any(words.values()) else None
        fix = (
            f"If it is {shown(best)}, pass --map description={best}"
            if best
            else "--map description=COLUMN names one."
        )
        if best and not sources.keys() & {"title", "tags", "latitude", "lat_lon", "lon_lat"}:
            raise NoPostsError(
                self._table.name, f"has no column of text. {fix} (--map description= loads it without)."
            )
        if best or not sources.keys() & {"title", "tags"}:
            self._sink.note(f"There is no column of text. {fix}")

    def count(self, piece: pl.DataFrame, rows: pl.DataFrame) -> None:
        self._counts.update(
            {field: int((text(rows, field).str.strip_chars(" \x1f") != "").sum()) for field in self._checked}
        )
        self._counts["placed"] += text(rows, "latitude").count()
        for column in (*self._likely, *self.sources.get("point", ())):
            self._counts[f"?{column}"] += int(
                (~filled(text(piece, column)).str.contains(rf"{FALSE}|^\[\]$|^\x1f$")).sum()
            )

    @property
    def _checked(self) -> set[str]:
        return {*self.mapped, "author", "description"} & self.sources.keys() - {"private", "public"}

    def explain(self) -> None:
        sink, sources = self._sink, self.sources
        if "point" in sources and not self._counts["placed"]:
            point = sources["point"][0] if "point" in self.mapped else sources.pop("point")[0]
            self._likely |= {point: "latitude"} if _suggests(point, "point") or "point" in self.mapped else {}
        elif "point" in sources and "latitude" not in sources and self._counts[f"?{sources['point'][0]}"]:
            sink.note(
                f"Column {listed(sources['point'])} is read latitude first, but longitude first in a list "
                "or GeoJSON; --map lat_lon=COLUMN or lon_lat=COLUMN overrides that."
            )
        sink.report.understood |= {field: one[0] for field, one in sources.items() if field in DOCUMENT_NAMES}
        sink.report.format = self.tool.name if self.tool else sink.report.format
        for field in sorted(field for field in self._checked if sink.report.rows and not self._counts[field]):
            sink.note(
                f"Column {shown(sources[field][0])} gives no {field}; --map {field}=COLUMN names another."
            )
        for column, field in self._likely.items():
            if self._counts[f"?{column}"]:
                sink.note(
                    f"Column {shown(column)} is not read. If it is the {field}, pass --map {field}={column}"
                )
        if not self._has_time:
            sink.note("There is no column of times, so the ids are read as tweet ids, which hold their time.")
        if "author" not in sources and "author" not in self.mapped:
            sink.note("There is no column of authors; --map author=COLUMN names one.")
        if "id" not in sources:
            sink.note("There is no column of ids, so each row's id is made from its content.")


def _suggests(column: str, field: str) -> bool:
    return bool(re.search(_LIKELY[field], simplified(column))) and not re.search(
        _UNLIKELY, simplified(column)
    )


def _are_flags(column: pl.Series) -> bool:
    return bool(column.count()) and column.str.contains("(?i)^(?:true|false|wahr|falsch|vrai|faux)$").all()


def audience_columns(table: Table, mapping: Mapping[str, str], sink: Sink) -> dict[str, list[str]]:
    names = {
        **AUDIENCE_NAMES,
        **{one: [simplified(mapping[one])] for one in {"private", "public"} & {*mapping}},
    }
    names["type"] = names["type"] + names["private"] + AUDIENCE_NAMES["private"]
    found = {field: columns for field, usual in names.items() if (columns := present(table.columns, usual))}
    sink.report.understood |= {field: found[field][0] for field in ("private", "public") if field in found}
    if found.keys() - {"type"}:
        # Nothing tells whether a broken row is public.
        sink.secret = re.compile("")
    return found


def lacking(table: Table, what: str, field: str, mapping: Mapping[str, str]) -> NoPostsError:
    absent = [column for column in mapping.values() if column and column not in table.columns]
    misnamed = f" It has no column {shown(absent[0])}, which --map names." if absent else ""
    fix = f"Its columns are {listed(table.columns) or 'none'}. Name one with --map {field}=COLUMN."
    return NoPostsError(table.name, f"has no column {what}.{misnamed} {fix}")
