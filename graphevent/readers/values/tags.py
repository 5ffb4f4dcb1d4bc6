"""Tags: split as the file separates them, with event machine tags taken out as the label."""

import re
from collections import Counter

import polars as pl

from graphevent.readers.values.cells import LIST_MARK, rewrite, without_surrogates
from graphevent.readers.values.text import plain

SEPARATORS = {",": "commas", ";": "semicolons", "|": "bars", " ": "spaces"}

# Flickr also gives a machine tag with its punctuation removed.
_EVENT_TAG = r"""(?i)(upcoming|last\.?fm)(?::event=["']?([0-9a-z]+)["']?|event([0-9]+))"""
_WRITTEN_LIST = r"(?s)^\s*(?:\[.*\]|\{.*\}|c\(.*\))\s*$"
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_KEYED = rf"""["'](?:text|tag|name)["']: ?(?:{_QUOTED})"""
_HASHTAG = r"(?:^|[^\w&/#])[#＃]\w*[^\W\d]\w*"
_UNTIDY = r"\x1f[\x1f #]| \x1f|[\x1f ]$|[^\x1f-\x7e]"


def count_separators(column: pl.Series) -> Counter[str]:
    """How many values use each separator. Spaces count only where there is no other."""
    column = column.filter(~column.str.starts_with(LIST_MARK))
    column = column.filter(~column.str.contains(_WRITTEN_LIST)).str.strip_chars()
    counts = Counter({mark: int(column.str.contains(mark, literal=True).sum()) for mark in ",;|"})
    counts[" "] = int(column.str.contains(r"^[^,;|]* [^,;|]*$").sum())
    return +counts


def choose_separator(counts: Counter[str]) -> str:
    # Among commas a lone tag of two words is common; among spaces a comma is a rare slip.
    mark = max(",;|", key=lambda mark: counts[mark])
    return mark if 5 * counts[mark] >= counts[" "] else " "


def marked(column: pl.Series, separator: str) -> pl.Series:
    """Each value as one string, with LIST_MARK before every tag."""
    column = rewrite(column, column.str.contains(_WRITTEN_LIST), _from_written_list)
    words = r"^[^\x1f]" if separator == " " else r"^\s*#[^\s,;|]+(?:\s+#[^\s,;|]+)+\s*$"
    column = rewrite(column, column.str.contains(words), _from_words)
    loose = ~column.str.starts_with(LIST_MARK)
    return rewrite(column, loose, lambda text: _joined(text.str.split(separator)))


def _joined(items: pl.Series) -> pl.Series:
    return LIST_MARK + items.list.join(LIST_MARK)


def _from_words(column: pl.Series) -> pl.Series:
    return _joined(column.str.extract_all(r'"[^"]+"|[^\s,"]+')).str.replace_all('"', "", literal=True)


def _from_written_list(column: pl.Series) -> pl.Series:
    """A list as JSON, Python, NumPy, R or PostgreSQL prints it, of strings or of hashtag objects."""
    inner = column.str.strip_chars().str.replace(r"(?s)^c?.(.*).$", "$1")
    keyed, key = inner.str.extract_all(_KEYED), pl.element().str.replace(r"^[^:]*:", "")
    inner = keyed.list.eval(key).list.join(",").zip_with(inner.str.starts_with("{"), inner)
    items = inner.str.extract_all(rf"""{_QUOTED}|[^,\s][^,]*""")
    text = _joined(items.list.eval(pl.element().str.replace(r"""(?s)^["'](.*)["']$""", "$1")))
    return rewrite(text, text.str.contains(r"\\"), lambda cells: pl.Series(list(map(_unescaped, cells))))


def _unescaped(text: str) -> str:
    letters = re.sub(r"\\(?:u([0-9a-fA-F]{4})|(.))", lambda one: one[2] or chr(int(one[1], 16)), text)
    return without_surrogates(letters)


def hashtags(text: pl.Series) -> pl.Series:
    """The hashtags in each text, marked."""
    words = text.set(~text.str.contains("[#＃]").fill_null(False), None).str.replace_all(r"https?://\S+", " ")
    return _joined(words.str.extract_all(_HASHTAG)).str.replace_all(r"\x1f[^#＃]?[#＃]+", LIST_MARK)


def split(column: pl.Series) -> pl.Series:
    """Marked strings -> lists of tidy tags; null where there are none."""
    column = rewrite(column, column.str.contains(_UNTIDY), _tidied)
    return column.str.strip_prefix(LIST_MARK).replace("", None).str.split(LIST_MARK)


def _tidied(column: pl.Series) -> pl.Series:
    # A tab stands in for the mark, which plain() would remove with the other control characters.
    column = column.str.replace_all(r"\s", " ").str.replace_all(LIST_MARK, "\t", literal=True)
    column = plain(column).str.replace_all(r"\s*(?:^|\t)[\s#＃]*", LIST_MARK)
    return column.str.strip_chars_end(LIST_MARK)


def take_event_tags(column: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The text without its event machine tags, and the label that they give."""
    tagged = column.set(~column.str.contains(_EVENT_TAG).fill_null(False), None)
    if not tagged.count():
        return column, tagged
    label = pl.element().str.replace(_EVENT_TAG, "${1}:event=${2}${3}").str.replace(".", "", literal=True)
    labels = tagged.str.to_lowercase().str.extract_all(_EVENT_TAG).list.eval(label).list.max()
    return tagged.str.replace_all(_EVENT_TAG, "").fill_null(column), labels
