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

# Kinds of character. The last two are of scripts without spaces, which give runs of two and of three.
GAP, LOWER, UPPER, DIGIT, EMOJI, FLAG, PAIRED, TRIPLED = range(8)
_UNSPACED = {
    **dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HANGUL", "IDEOGRAPHIC"), PAIRED),
    **dict.fromkeys(("THAI", "LAO", "KHMER", "MYANMAR"), TRIPLED),
}
# Letters that no Unicode rule takes apart, as people type them on a keyboard that lacks them.
_TYPED_AS = {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i"}
_EMOJI = (range(0x2600, 0x27C0), range(0x2B50, 0x2B56), range(0x1F300, 0x1FB00))
_FLAG_LETTERS = range(0x1F1E6, 0x1F200)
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
    letters: np.ndarray  # how many were hashed, which is two for a ß; 0 for an emoji


def clean(texts: pl.Series) -> pl.Series:
    texts = texts.fill_null("")
    is_ascii = texts.str.len_bytes() == texts.str.len_chars()  # normalising is slow, and leaves these alone
    normal = texts.zip_with(is_ascii, texts.set(is_ascii, None).str.normalize("NFKC"))
    return normal.str.replace_all(_LINK, " ")


def tokenize(texts: pl.Series, version: int = 2, emoji: bool = False) -> tuple[Tokens, str]:
    """The words of each text, and the cleaned texts in one string, which the words' spans refer to.

    Version 1, which earlier models need, does not spell out ß and its like.
    """
    cleaned = clean(texts)
    text = cleaned.str.join("\n").item() + "\n"
    points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    present = np.flatnonzero(np.bincount(np.append(np.arange(128), points[points >= 128])))
    table = np.zeros((3, present[-1] + 1), np.int64)
    table[:, present] = np.array([_fold(point, version, emoji) for point in present.tolist()]).T
    offsets = offsets_of(cleaned.str.len_chars().to_numpy() + 1)
    return Tokens(*_cut(points, offsets, *table)), text


def is_emoji(tokens: Tokens) -> np.ndarray:
    return tokens.letters == 0


@kernel
def appended(spelling: int, tokens: Tokens, token: int) -> tuple[int, int]:
    """The hash and the stem of the word that a token makes when written straight after `spelling`."""
    for _ in range(tokens.letters[token] - 1):
        spelling *= HASH_BASE
    word = spelling * HASH_BASE + tokens.word[token]
    return word, word if tokens.stem[token] == tokens.word[token] else spelling + tokens.stem[token]


@cache
def _fold(point: int, version: int, emoji: bool) -> tuple[int, int, int]:
    """The kind of a character, and the one or two letters that it counts as."""
    character = chr(point)
    category = unicodedata.category(character)
    script = unicodedata.name(character, "").split(" ")[0]
    if category == "Nd":
        return DIGIT, ord("0") + unicodedata.digit(character), 0
    if emoji and point in _FLAG_LETTERS:
        return FLAG, point, 0
    # The newest emoji are unassigned in this Python's tables. Skin tones are of another category.
    if emoji and category in ("So", "Cn") and any(point in block for block in _EMOJI):
        return EMOJI, point, 0
    if category[0] not in "LM" or script in ("VARIATION", "COMBINING"):
        return GAP, 0, 0
    if script in _UNSPACED:
        return _UNSPACED[script], point, 0
    letters = unicodedata.normalize("NFD", character.casefold())[0]
    if version > 1:
        letters = _TYPED_AS.get(character.lower()) or _TYPED_AS.get(letters, letters)
    return UPPER if category == "Lu" else LOWER, ord(letters[0]), ord(letters[1:] or "\0")


@kernel
def _word_end(points: np.ndarray, kinds: np.ndarray, start: int) -> int:
    first, end = kinds[points[start]], start + 1
    if first in (EMOJI, FLAG):
        return end + (first == FLAG and kinds[points[end]] == FLAG)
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
def _cut(
    points: np.ndarray, offsets: np.ndarray, kinds: np.ndarray, folded: np.ndarray, second: np.ndarray
) -> tuple:
    found = np.empty((6, len(points)), np.int64)
    count = 0
    for row in range(len(offsets) - 1):
        start = offsets[row]
        while start < offsets[row + 1]:
            kind = kinds[points[start]]
            if kind == GAP:
                start += 1
                continue
            end = _word_end(points, kinds, start)
            length = min(kind - PAIRED + 2, end - start) if kind >= PAIRED else end - start
            for first in range(start, end - length + 1):
                word = shorter = letters = last = 0
                for position in range(first, first + length):
                    last = folded[points[position]]
                    shorter, word, letters = word, word * HASH_BASE + last, letters + 1
                    if second[points[position]]:
                        last = second[points[position]]
                        shorter, word, letters = word, word * HASH_BASE + last, letters + 1
                found[0, count], found[1, count] = row, word
                found[2, count] = shorter if letters > 3 and last == _PLURAL else word
                found[3, count], found[4, count] = first, first + length
                found[5, count] = 0 if kind in (EMOJI, FLAG) else letters
                count += 1
            start = end
    return (
        found[0, :count],
        found[1, :count],
        found[2, :count],
        found[3, :count],
        found[4, :count],
        found[5, :count],
    )
