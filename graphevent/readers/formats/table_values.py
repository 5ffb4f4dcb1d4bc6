"""Fields that take several of a table's columns to settle, or that a cell holds among other things."""

import re

import polars as pl

from graphevent.readers.columns import AUDIENCE_NAMES
from graphevent.readers.sink import DIRECT, PRIVATE, Sink
from graphevent.readers.values import ids, times, zones
from graphevent.readers.values.cells import LIST_MARK, as_text, filled, has_value, rewrite, shown, text

TRUE = r"(?im)^ *(?:true|t|yes|y|1|1\.0|wahr|vrai) *$"
FALSE = r"(?im)^ *(?:false|f|no|n|0|0\.0|falsch|faux) *$"
_PRIVATE = r"(?i)priva|protect|follower|friend|famil|only.?me|self|secret|closed|limited|circle|no[nt].?publ"
_DIRECT = r"(?im)^ *(?:dm|direct|specified|mentioned.?only|(?:direct|private).?(?:message|mention)s?) *$"
_CLOCK_ALONE = r"(?i)^(?:1899-12-3[01] )?(\d\d?(?:[:h]\d\d.*|(?:\.\d\d){1,2}(?: ?[ap]m)?| ?[ap]m))$"
_WHOLE_TIME = r"[0-9][T ,]+[0-9]{1,2}:[0-9]{2}|^[0-9]{9,}"
# Where a program printed whole objects into a cell, the keys that hold each field, best first.
_PRINTED = {
    **dict.fromkeys(("author", "repost_of", "quoted"), ("id_str|id", "username|screen_name")),
    **dict.fromkeys(("handle", "mentions"), ("username|screen_name",)),
    "display_name": ("displayname|name",),
    "links": ("expanded_url", "url"),
    "picture": ("media_url_https|fullUrl|thumbnailUrl|preview_image_url", "url"),
}
# CrowdTangle writes short:=:expanded, and a tweet links to its own pictures and its own longer text.
_NO_LINK = r"""https?://(?:[^\s"']+?:=:|(?:twitter|x)\.com/(?:i/web/status|[\w/]+/(?:photo|video))/\d+)"""
# So many ids that agree with their rows' times are tweets'. One that agrees to the second is as sure.
_SURE_IDS = 3
_OBJECT = r"""^\[?(?:\{["']\w+["']:|[A-Z]\w+\(\w+=)"""


def audience(rows: pl.DataFrame) -> pl.DataFrame:
    if not AUDIENCE_NAMES.keys() & rows.columns:
        return rows
    flag, public, word, recipient, kind = (text(rows, field) for field in AUDIENCE_NAMES)
    direct = kind.str.contains(_DIRECT) | flag.str.contains(_DIRECT) | ~filled(recipient).str.contains(FALSE)
    private = flag.str.contains(f"{TRUE}|{_PRIVATE}") | word.str.contains(_PRIVATE)
    marked = pl.when(direct).then(pl.lit(DIRECT)).when(private | public.str.contains(FALSE))
    return rows.with_columns(audience=marked.then(pl.lit(PRIVATE))).drop(AUDIENCE_NAMES, strict=False)


def details(rows: pl.DataFrame) -> pl.DataFrame:
    if (is_object := text(rows, "author").str.contains(_OBJECT)).any():
        account = pl.when(is_object).then("author")
        rows = rows.with_columns(pl.coalesce(text(rows, one), account) for one in ("handle", "display_name"))
    for field in _PRINTED.keys() & rows.columns:
        if (is_object := (cells := text(rows, field)).str.contains(_OBJECT)).any():
            rows = rows.with_columns(rewrite(cells, is_object, _from_printed))
    in_url = text(rows, "url").str.extract(ids.TWEET_URL).replace("i", None)
    return rows.with_columns(text(rows, "handle").fill_null(in_url)) if in_url.count() else rows


def _from_printed(cells: pl.Series) -> pl.Series:
    keys = (rf"""\b(?:{key})["']?(?:: ?|=)(?:"([^"]+)"|'([^']+)'|([0-9]+))""" for key in _PRINTED[cells.name])
    found = [cells.str.extract_all(key).list.eval(pl.element().str.replace(key, "$1$2$3")) for key in keys]
    best = found[0].zip_with(found[0].list.len() > 0, found[-1])
    return best.list.join(" ") if cells.name in ("links", "mentions") else best.list.first()


def references(rows: pl.DataFrame, *, is_tool: bool) -> pl.DataFrame:
    if "share_of" in rows.columns:
        is_bare, shared = text(rows, "description").is_null(), text(rows, "share_of")
        rows = rows.with_columns(repost_of=shared.set(~is_bare, None), quoted=shared.set(is_bare, None))
    fields = {"parent", "root", "repost_of", "quoted"} & {*rows.columns}
    are_tweets = fields and text(rows, "url").fill_null("").str.contains(ids.TWEET_URL).all()
    if are_tweets and "id" not in rows.columns:
        rows, is_tool = rows.with_columns(id="url"), True
    if is_tool or not text(rows, "id").str.starts_with("http").any():
        for column in (text(rows, field) for field in {"id", *fields} & {*rows.columns}):
            rows = rows.with_columns(column.str.extract(ids.TWEET_URL, 2).fill_null(column))
    if "root" in rows.columns and (is_tool or "parent" not in rows.columns):
        # A reply that names only its thread answers the thread's first post.
        parent, root = text(rows, "parent"), filled(text(rows, "root"))
        rows = rows.with_columns(filled(parent).fill_null(root).fill_null(parent))
    return rows


def words(rows: pl.DataFrame, platform: str | None) -> pl.DataFrame:
    own = text(rows, "description")
    if "more_text" in rows.columns:
        more = filled(rows["more_text"])
        rows = rows.with_columns(pl.concat_str(own, more, separator="\n", ignore_nulls=True))
    rows = with_links(rows, own, platform)
    # An empty cell means no tags; only a table without the column has its hashtags taken instead.
    return rows.with_columns(tags=text(rows, "tags").fill_null(LIST_MARK)) if "tags" in rows.columns else rows


def with_links(rows: pl.DataFrame, own_text: pl.Series, platform: str | None = None) -> pl.DataFrame:
    if "links" not in rows.columns:
        return rows
    links = text(rows, "links").str.replace_all(_NO_LINK, "")
    # The links in a tweet's text are short forms of those in its column.
    is_tweet = text(rows, "platform").fill_null(platform or "") == "twitter"
    return rows.with_columns(links.fill_null("").zip_with(is_tweet, links + " " + own_text.fill_null("")))


def date_and_clock(date: pl.Series, clock: pl.Series) -> pl.Series:
    day, clock = as_text(date).str.strip_chars().str.replace(r" 00:00:00(?:\.0+)?$", ""), as_text(clock)
    time = clock.str.strip_chars().str.extract(_CLOCK_ALONE).str.replace(r"^([0-9]+)\.([0-9]{2})\.", "$1:$2:")
    time = time.str.replace(r"^([0-9]+)\.([0-9]{2})\b", "$1:$2")
    # A column named as the clock may hold the whole time, and then it is better than the bare day.
    by_clock = time.is_null() & clock.str.contains(_WHOLE_TIME).fill_null(False)
    alone = clock.zip_with(by_clock & ~day.str.contains(":|^[0-9]{9,}").fill_null(False), day)
    return (day + " " + time).zip_with(time.is_not_null() & ~day.str.contains(":").fill_null(True), alone)


def in_zone(time: pl.Series, rows: pl.DataFrame, column: str, sink: Sink) -> pl.Series:
    """Each time that ends in a clock, followed by the zone that its column's name or its row gives."""
    is_utc = re.search(r"(?i)(?:\b|_)(?:utc|gmt)\b", column)
    if not is_utc and "zone" not in rows.columns:
        return time
    time, zone = as_text(time), pl.repeat("+00:00", len(time), eager=True) if is_utc else text(rows, "zone")
    is_local = time.str.contains(r"(?i)(?:[ T][0-9]+:[0-9:.]+|[ap]m)\s*$").fill_null(False)
    zone = zone.str.strip_chars().str.replace(r"^([0-9:]+)$", "+$1").set(~is_local | ~has_value(zone), None)
    # An abbreviation of several meanings goes on, to be refused by name.
    names = zone.filter(~zone.str.contains("^[A-Z]{3,4}$")).unique().sort()
    if unknown := [name for name in names if not zones.find(name)]:
        sink.note(f"Some rows' zones are not known, such as {shown(unknown[0])}; --timezone names theirs.")
    return (time + " " + zone.replace(unknown, None)).fill_null(time)


def exact_time(time: pl.Series, rows: pl.DataFrame, others: list[pl.Series], sink: Sink) -> pl.Series:
    """The time of upload. A local one gives way to an epoch, an offset or a tweet's id that is near it."""
    sure = [times.stated(column) for column in others]
    exact = pl.select(pl.coalesce(*sure, _tweet_times(time, rows, sink))).to_series()
    if not exact.count():
        return time
    better, is_moved = times.corrected(time, exact)
    if is_moved:
        sink.note("Local times are replaced by those that an epoch, an offset or the tweet's id gives.")
    return pl.select(pl.coalesce(map(as_text, (better, time, *sure)))).to_series()


def _tweet_times(time: pl.Series, rows: pl.DataFrame, sink: Sink) -> pl.Series:
    """Any long number reads as some moment, so ids of no stated platform must first prove to be tweets'."""
    in_url = text(rows, "url").str.extract(ids.TWEET_URL, 2)
    moments = pl.select(ids.tweet_times(pl.lit(in_url.fill_null(ids.tidy(text(rows, "id")))))).to_series()
    if not moments.count():
        return moments
    platform = ids.platforms(text(rows, "platform")).fill_null(sink.platform or "")
    is_tweet, is_unknown = in_url.is_not_null() | (platform == "twitter"), in_url.is_null() & (platform == "")
    if is_unknown.any():
        agrees, to_the_second = times.agreement(time.filter(is_unknown), moments.filter(is_unknown))
        # Earlier batches count too, since a few rows prove little.
        counts = zip(sink.learned.long_ids, (agrees.count(), agrees.sum(), to_the_second.sum()), strict=True)
        seen, agreeing, exactly = (before + int(now) for before, now in counts)
        sink.learned.long_ids = seen, agreeing, exactly
        if 2 * agreeing >= seen and (exactly or agreeing >= _SURE_IDS):
            is_tweet |= is_unknown
    return moments.set(~is_tweet, None)
