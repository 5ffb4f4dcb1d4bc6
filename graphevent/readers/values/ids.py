"""Ids, which are text; the marks that spreadsheets leave on them; and ids made from content."""

import time
from hashlib import blake2b

import polars as pl

from graphevent.readers.values.cells import LIST_MARK, as_text, rewrite

# A long number that was once held as a float.
DAMAGED = r"^[0-9](?:[.,][0-9]+)?[eE]\+[0-9]+$|^[0-9][.,][0-9]+[eE][0-9]{2}$|^[0-9]{17,}\.0$"
LONG = r"^[0-9]{16,}$"
# Spreadsheets keep 15 digits, and JavaScript 17.
ROUNDED = r"^[0-9]{15}0+$|^[0-9]{16,17}00$"
WITH_POINT = r"^[0-9]+\.0$"
HOW_TO_KEEP = "Export the data again, and import that column as text in any spreadsheet or pandas."
TWEET_URL = r"(?i)^https?://(?:\w+\.)?(?:twitter|x)\.com/(?:#!/|@)?(\w+)/(?:web/)?status(?:es)?/([0-9]+)"
# Each platform, then its other spellings and hosts.
_PLATFORMS = """twitter x xtwitter twitterx xformerlytwitter tweet tweets; facebook fb; instagram ig insta;
    youtube yt youtu; bluesky bsky; telegram t; tiktok; reddit; flickr; threads; linkedin; tumblr; pinterest;
    vk; gab; imgur; truthsocial; 9gag; douyin; weibo; xiaohongshu rednote; mastodon"""
_PLATFORM_OF = {name: group.split()[0] for group in _PLATFORMS.split(";") for name in group.split()}
_TWITTER_EPOCH_MS = 1288834974657
# Until November 2010 tweets were numbered in sequence.
_LAST_SEQUENTIAL_TWEET = 29_700_859_247
_SLACK_SECONDS = 366 * 86_400


def tidy(column: pl.Series) -> pl.Series:
    column = as_text(column)
    # ="0123" and '0123 are how exports keep a spreadsheet from reading an id as a number.
    padding, wrapped = r"^[\s\x00\u{feff}\x1f]+|[\s\x00]+$", r"""^="(.*)"$|^'([0-9]+)'?$"""
    odd = column.str.contains(r"^[^0-9a-zA-Z]|[^0-9a-zA-Z]$")
    column = rewrite(column, odd, lambda ids: ids.str.replace_all(padding, "").str.replace(wrapped, "$1$2"))
    return column.replace("", None)


def platforms(column: pl.Series) -> pl.Series:
    """One name for each platform, from any spelling of it or an address on it. Other names stay."""
    name = tidy(column).str.to_lowercase()
    host = name.str.extract(r"^(?:https?://)?(?:[\w-]+\.)*([\w-]+)\.[a-z]+(?:/|$)")
    word = host.fill_null(name.str.replace_all(r"[\W_]", ""))
    known = word.replace_strict(_PLATFORM_OF, default=None, return_dtype=pl.String)
    return known.fill_null(name.set(name.str.contains("/").fill_null(False), None))


def tweet_times(ids: pl.Expr) -> pl.Expr:
    """Epoch milliseconds, where the id is one that holds its time."""
    number = ids.cast(pl.Int64, strict=False)
    moment = number // 2**22 + _TWITTER_EPOCH_MS
    # Other platforms have ids as long, which would date their posts decades ahead.
    latest = (time.time() + _SLACK_SECONDS) * 1000
    return pl.when(number > _LAST_SEQUENTIAL_TWEET, moment < latest).then(moment)


def from_content(rows: pl.DataFrame) -> pl.Series:
    """The same id for the same values, in any file and any release: polars' own hash promises neither."""
    fields = [as_text(one.to_physical() if one.dtype.is_temporal() else one).fill_null("") for one in rows]
    content = pl.select(pl.concat_str(fields, separator=LIST_MARK * 2)).to_series().cast(pl.Binary)
    return pl.Series([blake2b(row, digest_size=10).hexdigest() for row in content.to_list()], dtype=pl.String)
