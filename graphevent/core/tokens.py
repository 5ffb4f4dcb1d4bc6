"""Text cut into words, in any script.

Case and accents are folded, links are dropped, and `#PrayForBoston2013` falls into its four parts. Scripts
without spaces give overlapping runs of characters. A word is known by a hash that every release shares,
because stored cluster profiles hold it.
"""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.kernels import kernel
from graphevent.sparse import offsets_of

# Kinds of character. A kind from PAIRED up is also the length of that script's runs, plus two.
GAP, LOWER, UPPER, DIGIT, PAIRED, TRIPLED = range(6)
_UNSPACED = {
    **dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HANGUL", "IDEOGRAPHIC"), PAIRED),
    **dict.fromkeys(("THAI", "LAO", "KHMER", "MYANMAR"), TRIPLED),
}
_LINK = r"(?:https?://|www\.|pic\.twitter\.com/)[!-~]*"
HASH_BASE = 0x100000001B3
_PLURAL = ord("s")


class Tokens(NamedTuple):
    """One entry for each word, in reading order."""

    row: np.ndarray
    word: np.ndarray  # hash of the folded word
    stem: np.ndarray  # the same, less a plural s
    start: np.ndarray  # the word is text[start:end]
    end: np.ndarray


def clean(texts: pl.Series) -> pl.Series:
    return texts.fill_null("").str.normalize("NFKC").str.replace_all(_LINK, " ")


def tokenize(texts: pl.Series) -> tuple[Tokens, str]:
    """The words of each text, and the cleaned texts in one string, which the words' spans refer to."""
    cleaned = clean(texts)
    text = cleaned.str.join("\n").item() + "\n"
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    present = np.flatnonzero(np.bincount(points))
    folded, kinds = np.zeros((2, present[-1] + 1), np.int64)
    folded[present], kinds[present] = np.array([_fold(point) for point in present.tolist()]).T
    offsets = offsets_of(cleaned.str.len_chars().to_numpy() + 1)
    return Tokens(*_cut(points, offsets, folded, kinds)), text


@cache
def _fold(point: int) -> tuple[int, int]:
    character = chr(point)
    category = unicodedata.category(character)
    script = unicodedata.name(character, "").split(" ")[0]
    if category == "Nd":
        return ord("0") + unicodedata.digit(character), DIGIT
    if category[0] not in "LM" or script in ("VARIATION", "COMBINING"):
        return 0, GAP
    if script in _UNSPACED:
        return point, _UNSPACED[script]
    return ord(unicodedata.normalize("NFD", character.casefold())[0]), UPPER if category == "Lu" else LOWER


@kernel
def _word_end(points: np.ndarray, kinds: np.ndarray, start: int) -> int:
    first, end = kinds[points[start]], start + 1
    if first == UPPER and kinds[points[end]] == UPPER:
        while kinds[points[end]] == UPPER:
            end += 1
        if kinds[points[end]] != LOWER:
            return end
        # "BBCNews" breaks before its last capital, but "NGOs" is one word.
        return end - 1 if kinds[points[end + 1]] == LOWER else end + 1
    rest = LOWER if first == UPPER else first
    while kinds[points[end]] == rest:
        end += 1
    return end


@kernel
def _cut(points: np.ndarray, offsets: np.ndarray, folded: np.ndarray, kinds: np.ndarray) -> tuple:
    found = np.empty((5, len(points)), np.int64)
    count = 0
    for row in range(len(offsets) - 1):
        start = offsets[row]
        while start < offsets[row + 1]:
            kind = kinds[points[start]]
            if kind == GAP:
                start += 1
                continue
            end = _word_end(points, kinds, start)
            length = min(kind - 2, end - start) if kind >= PAIRED else end - start
            for first in range(start, end - length + 1):
                word = shorter = 0
                for position in range(first, first + length):
                    shorter = word
                    word = word * HASH_BASE + folded[points[position]]
                plural = length > 3 and folded[points[first + length - 1]] == _PLURAL
                found[0, count], found[1, count] = row, word
                found[2, count] = shorter if plural else word
                found[3, count], found[4, count] = first, first + length
                count += 1
            start = end
    return found[0, :count], found[1, :count], found[2, :count], found[3, :count], found[4, :count]
