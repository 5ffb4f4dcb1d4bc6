"""Raw rows of any format -> rows of the two tables. What a value means is decided here, once."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator

import polars as pl

from graphevent.errors import InputError
from graphevent.readers import limits
from graphevent.readers.ledger import PLACE
from graphevent.readers.options import ReadOptions
from graphevent.readers.sink import Sink
from graphevent.readers.survey import ID_FIELDS, Habits
from graphevent.readers.values import ids, places, tags, times
from graphevent.readers.values.cells import LIST_MARK, as_text, filled, rewrite, shown, text
from graphevent.readers.values.text import plain
from graphevent.tables import COMMENT_KINDS, COMMENTS, DOCUMENTS, NOTICES, TIME, conform

_KINDS = {
    **{kind: kind for kind in COMMENT_KINDS},
    **dict.fromkeys(("comment", "answer"), "reply"),
    **dict.fromkeys(("retweet", "share", "boost", "reblog"), "repost"),
    **dict.fromkeys(("favorite", "fave", "like"), "favourite"),
}
_NO_AUTHOR = ["[deleted]", "\\N", "#N/A", "<NA>"]
# A camera's clock may run ahead, and still orders its owner's photos. Beyond this it is only wrong.
_CLOCK_AHEAD_MS = 366 * times.DAY_MS
# What an id is made from where a row has none. A change here would change stored ids.
_TIME_AND_PLACE = ("taken_at", "uploaded_at", "latitude", "longitude")
_DOCUMENT_CONTENT = ("author", "title", "description", "tags", *_TIME_AND_PLACE, "url")
_COMMENT_CONTENT = ("parent", "author", "kind", "created_at", "text")
# A link may hold a pair of brackets, and does not end in the punctuation of its sentence.
_LINK = r"""https?://(?:[^\s\p{Cc}"<>()\[\]]|\(\w*\))*(?:[\w/=#&%+~-]|\(\w*\))"""
_MENTION = r"(?:^|[^\w/@.])@\w(?:[\w.-]*\w)?(?:@[\w.-]*\w)?"
_LINK_BYTES, _MOST_LISTED = 4000, 100


class Cleaner:
    """Cleans the pieces of one source, and keeps count of the values that it had to leave out."""

    def __init__(self, sink: Sink, habits: Habits, options: ReadOptions) -> None:
        self._sink, self._habits, self._zone = sink, habits, options.timezone
        self._readable: Counter[str] = Counter()
        self._unreadable: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    def documents(self, raw: pl.DataFrame) -> pl.DataFrame:
        raw = self._without_missing_marks(raw)
        rows = pl.DataFrame({**self._ids(raw), **self._words(raw), **self._place(raw)})
        rows = rows.with_columns(self._time(raw, "taken_at"), self._time(raw, "uploaded_at"))
        rows = rows.with_columns(self._platform(raw), label=pl.coalesce("^label$", "tagged_label"))
        rows = rows.with_columns(**_details(raw, "description", rows["description"]))
        threads = pl.col("parent", "root")
        rows = conform(rows, DOCUMENTS).with_columns(pl.when(threads.ne_missing(pl.col("id"))).then(threads))
        if "id" not in raw.columns:
            rows = rows.with_columns(id=ids.from_content(rows.select(_DOCUMENT_CONTENT)))
        latest = pl.col("uploaded_at").dt.epoch("ms").fill_null(int(time.time() * 1000)) + _CLOCK_AHEAD_MS
        rows = rows.with_columns(
            root=pl.when(pl.col("parent").is_not_null()).then("root"),
            taken_at=pl.when(pl.col("taken_at").dt.epoch("ms") <= latest).then("taken_at"),
            uploaded_at=_or_tweet_time("uploaded_at"),
        )
        timeless = pl.col("taken_at").is_null() & pl.col("uploaded_at").is_null()
        why = _why_no_time(raw) if rows.select(timeless.any()).item() else ""
        return self._accepted(raw, rows, [(pl.col("id").is_null(), "it has no id"), (timeless, why)])

    def comments(self, raw: pl.DataFrame) -> pl.DataFrame:
        raw = self._without_missing_marks(raw)
        given_kind = plain(text(raw, "kind")).str.to_lowercase().fill_null("reply")
        rows = pl.DataFrame(self._ids(raw)).with_columns(
            self._time(raw, "created_at"),
            self._platform(raw),
            kind=given_kind.replace_strict(_KINDS, default=None, return_dtype=pl.String),
            text=plain(text(raw, "text"), self._sink.markup),
        )
        rows = rows.with_columns(**_details(raw, "text", rows["text"]))
        rows = conform(rows, COMMENTS).with_columns(created_at=_or_tweet_time("created_at"))
        nameless = rows["id"].is_null()
        made = ids.from_content(rows.filter(nameless).select(_COMMENT_CONTENT))
        # With no id and no time, equal rows are several comments, which repeats.py numbers.
        countable = nameless & rows["created_at"].is_null() & (rows["kind"] == "reply")
        rows = rows.with_columns(id=rewrite(rows["id"], nameless, lambda _: made), countable=countable)
        faults = [
            (pl.col("parent").is_null(), "it names no document"),
            (pl.col("author").is_null() & pl.col("platform").is_null(), "it has no author"),
            (pl.col("kind").is_null(), f"its kind is not one of {', '.join(COMMENT_KINDS)}"),
        ]
        return self._accepted(raw, rows, faults)

    def notices(self, raw: pl.DataFrame) -> pl.DataFrame:
        rows = pl.DataFrame({**self._ids(raw), "platform": self._platform(raw), "kind": raw["kind"]})
        return conform(rows, NOTICES).filter(pl.col("id").str.len_bytes() <= limits.ID_BYTES)

    def finish(self) -> None:
        """Say which values were left out, or refuse a column that mostly cannot be read."""
        for field, count in self._unreadable.items():
            column = shown(self._sink.report.understood.get(field, field))
            wanted = "times" if field.endswith("_at") else f"{field}s in degrees"
            problem = f"Column {column} has values that are not {wanted}, such as {self._examples[field]}"
            if count > max(2, self._readable[field]) and self._sink.report.understood:
                raise InputError(
                    f"{self._sink.report.source}: {problem}. Correct them, name another column with "
                    f"--map {field}=COLUMN, or leave it out with --map {field}="
                )
            self._sink.note(f"{problem}: {count:,} left empty.")

    def _without_missing_marks(self, raw: pl.DataFrame) -> pl.DataFrame:
        marks = [*self._habits.missing_marks]
        cells = (column for column in raw.drop("id", strict=False) if marks and column.dtype == pl.String)
        return raw.with_columns(
            one.replace(marks, LIST_MARK if one.name == "tags" else None) for one in cells
        )

    def _ids(self, raw: pl.DataFrame) -> dict[str, pl.Series]:
        columns = {}
        for field in (field for field in ID_FIELDS if field in raw.columns):
            column = ids.tidy(raw[field])
            if field in self._habits.with_point:
                column = column.str.strip_suffix(".0")
            if field == "author":
                column = column.set(column.is_in(_NO_AUTHOR).fill_null(False), None)
            elif field in ("parent", "root") and "kind" not in raw.columns:
                column = filled(column)
            columns[field] = column
        return columns

    def _words(self, raw: pl.DataFrame) -> dict[str, pl.Series]:
        markup = self._sink.markup
        title, title_label = tags.take_event_tags(text(raw, "title"))
        description, description_label = tags.take_event_tags(text(raw, "description"))
        description = plain(description, markup)
        given = tags.marked(text(raw, "tags"), self._habits.tag_separator)
        untagged = given.is_null()
        given = rewrite(given, untagged, lambda _: tags.hashtags(description.filter(untagged)))
        given, tag_label = tags.take_event_tags(given)
        _, machine_label = tags.take_event_tags(text(raw, "machine_tags"))
        labels = [machine_label, tag_label, description_label, title_label]
        return {
            "title": plain(title, "escaped" if markup == "html" else markup),
            "description": description,
            "tags": tags.split(given),
            "url": plain(text(raw, "url")),
            "tagged_label": pl.select(pl.coalesce(labels)).to_series(),
        }

    def _place(self, raw: pl.DataFrame) -> dict[str, pl.Series]:
        place = {}
        for field, limit in (("latitude", 90), ("longitude", 180)):
            place[field], unreadable = places.degrees(raw.get_column(field, default=text(raw, "")), limit)
            self._count(raw, field, place[field], unreadable)
        somewhere = (place["latitude"].abs() + place["longitude"].abs() > 0).fill_null(False)
        return {field: degrees.set(~somewhere, None) for field, degrees in place.items()}

    def _time(self, raw: pl.DataFrame, field: str) -> pl.Series:
        if field not in raw.columns or raw[field].null_count() == raw.height:
            return pl.Series(field, dtype=TIME).extend_constant(None, raw.height)
        parsed = times.parse(raw[field], self._zone, self._habits.date_order)
        if parsed.unknown_zones:
            raise InputError(
                f"{self._sink.report.source}: the time zone {shown(parsed.unknown_zones[0])} has several "
                "meanings, or none that is known. Say which it is with --timezone, such as America/Chicago."
            )
        self._count(raw, field, parsed.utc, parsed.unreadable)
        if parsed.any_without_offset and not self._zone:
            self._sink.note("Times with no offset are read as UTC; --timezone names another zone.")
        return parsed.utc.alias(field)

    def _platform(self, raw: pl.DataFrame) -> pl.Series:
        platform = text(raw, "platform")
        return ids.platforms(platform) if "platform" in self._sink.report.understood else platform

    def _count(self, raw: pl.DataFrame, field: str, values: pl.Series, unreadable: pl.Series) -> None:
        self._readable[field] += values.count()
        if unreadable.any():
            self._unreadable[field] += int(unreadable.sum())
            origin, row, value = raw.filter(unreadable).select(*PLACE, field).row(0)
            unit = self._sink.ledger.origins[origin].unit
            self._examples.setdefault(field, f"{shown(value)} ({unit} {row})")

    def _accepted(
        self, raw: pl.DataFrame, rows: pl.DataFrame, faults: Iterable[tuple[pl.Expr, str | pl.Series]]
    ) -> pl.DataFrame:
        tests = [*_too_long(raw, rows), *faults]
        faulty = rows.select(pl.any_horizontal(test for test, _ in tests).fill_null(False)).to_series()
        if faulty.any():
            reasons = rows.select(reason=pl.coalesce(pl.when(test).then(pl.lit(why)) for test, why in tests))
            # The author goes first, so that `forget` finds it in a row too long to be kept whole.
            values = raw.filter(faulty).select("^(id|author|handle)$", pl.exclude("id", "author", "handle"))
            shown_values = [as_text(column) for column in values.drop(PLACE)]
            self._sink.ledger.reject_all(values.with_columns(*shown_values, *reasons.filter(faulty)))
        return rows.hstack(raw.select(PLACE)).filter(~faulty)


def _details(raw: pl.DataFrame, text_field: str, words: pl.Series) -> dict[str, pl.Series]:
    """tables.DETAILS. One that is too long is left out, since the post is of use without it."""

    def short(column: pl.Series, limit: int = limits.ID_BYTES) -> pl.Series:
        return column.set((column.str.len_bytes() > limit).fill_null(False), None)

    def listed(field: str, in_cell: str, fallback: pl.Series, in_text: str) -> pl.Series:
        given = text(raw, field)
        found = given.str.replace_all(r"[,;|]\s*(https?://)", " $1").str.extract_all(in_cell)
        found = found.zip_with(given.is_not_null(), fallback.str.extract_all(in_text))
        item = pl.element().str.replace(r"^[^@]?@", "").str.replace_all("&amp;", "&", literal=True)
        found = found.list.eval(item.filter(item.str.len_bytes() <= _LINK_BYTES).unique(maintain_order=True))
        return pl.select(pl.when(found.list.len() > 0).then(found.list.head(_MOST_LISTED))).to_series()

    def count(field: str) -> pl.Series:
        digits = text(raw, field).str.replace_all(r"^-.*|\.0$|[,.\s]([0-9]{3})", "$1")
        return digits.cast(pl.Int64, strict=False)

    picture = text(raw, "picture").str.extract(f"({_LINK})").str.replace_all("&amp;", "&", literal=True)
    return {
        "handle": short(ids.tidy(text(raw, "handle").str.strip_chars_start("@ ").replace(_NO_AUTHOR, None))),
        "display_name": short(plain(text(raw, "display_name"))),
        "links": listed("links", _LINK, text(raw, text_field), _LINK),
        "mentions": listed("mentions", r"[\w.@:-]*\w", words, _MENTION),
        "quoted": short(filled(ids.tidy(text(raw, "quoted")))),
        "picture": short(picture, _LINK_BYTES),
        "reposts": count("reposts"),
        "likes": count("likes"),
        "private": text(raw, "audience").is_not_null().replace(False, None),
    }


def _or_tweet_time(field: str) -> pl.Expr:
    from_id = pl.when(pl.col("platform") == "twitter").then(ids.tweet_times(pl.col("id")))
    return pl.col(field).fill_null(from_id.cast(TIME))


def _why_no_time(raw: pl.DataFrame) -> pl.Series:
    given = text(raw, "uploaded_at").fill_null(text(raw, "taken_at"))
    value = pl.lit(given.str.head(40).str.replace_all(rf"\p{{C}}|{LIST_MARK}", "?"))
    why = pl.format("its time '{}' is not a usable date", value)
    return pl.select(why.fill_null("it has no time")).to_series()


def _too_long(raw: pl.DataFrame, rows: pl.DataFrame) -> Iterator[tuple[pl.Expr, str]]:
    for field in (field for field in (*ID_FIELDS, "platform") if field in rows.columns):
        over = pl.col(field).str.len_bytes() > limits.ID_BYTES
        yield over, f"its {field} is over the limit of {limits.ID_BYTES:,} bytes"
    for field in ("title", "description", "text", "tags", "url"):
        if raw.schema.get(field) == pl.String:
            over = pl.lit(raw[field].str.len_bytes() > limits.FIELD_BYTES)
            yield over, f"its {field} is over the limit of {limits.FIELD_BYTES // limits.MEGABYTE} MB"
