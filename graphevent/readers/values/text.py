"""Titles, descriptions and comments as plain, tidy text."""

import html
from typing import Literal

import polars as pl

from graphevent.readers.values.cells import rewrite

# "escaped" has entities such as &amp;. "html" also has tags, in values with a link, a break or a closing tag.
Markup = Literal["plain", "escaped", "html"]
_IS_HTML = (
    r"(?i)<(?:a\s+[^<>]*href|img\s+[^<>]*src|br\s*/?>|p>"
    r"|/(?:a|p|b|i|u|em|strong|span|div|li|blockquote|h\d)>)"
)
_BREAK = r"(?i)<br\s*/?>|</?(?:p|div|li|ul|ol|tr|td|blockquote|pre|h\d)(?:\s[^<>]*)?>"
_HIDDEN = r"(?is)<script\b[^<>]*>[^<]*</script>|<style\b[^<>]*>[^<]*</style>|<!--[^<>]*-->"
_TAG = r"""</?[a-zA-Z][\w:-]*(?:\s(?:[^<>"]|"[^"<]*")*|\s[^<>]*)?/?>"""
_ENTITY = r"&#?[a-zA-Z0-9]{1,32};"
_CONTROL = r"\x1b\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f\u{feff}]"
# All but ASCII, accented Latin letters, punctuation and emoji, which need no tidying.
_UNUSUAL = r"[^\n\x20-\x7e\xa1-\u{2ff}\u{2010}-\u{20cf}\u{1f300}-\u{1faff}]"


def plain(column: pl.Series, markup: Markup = "plain") -> pl.Series:
    if markup == "html":
        column = rewrite(column, column.str.contains(_IS_HTML), _without_tags)
    if markup != "plain":
        column = rewrite(column, column.str.contains(_ENTITY), _unescaped)
    return rewrite(column, column.str.contains(_UNUSUAL), _tidied).str.strip_chars().replace("", None)


def _without_tags(column: pl.Series) -> pl.Series:
    # Linear in the text however tags nest, and vectorised, neither of which holds for a parser of pages.
    column = column.str.replace_all(_HIDDEN, "").str.replace_all(_BREAK, "\n").str.replace_all(_TAG, "")
    return column.str.replace_all(r"\n\s*\n", "\n")


def _unescaped(column: pl.Series) -> pl.Series:
    entities = column.str.extract_all(_ENTITY).explode().unique().to_list()
    return column.str.replace_many(entities, [html.unescape(entity) for entity in entities])


def _tidied(column: pl.Series) -> pl.Series:
    column = column.str.replace_all(r"\r\n?", "\n").str.replace_all(r"[\u{a0}\x0b\x0c\x1f]", " ")
    return column.str.replace_all(_CONTROL, "").str.normalize("NFC")
