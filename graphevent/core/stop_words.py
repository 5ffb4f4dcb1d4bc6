"""Stop words. A word is one only in the language of its text: "war" is German's, but not English's."""

from functools import cache

import numpy as np
import polars as pl
import stopwordsiso

from graphevent.core.tokens import Tokens, tokenize
from graphevent.kernels import kernel

LANGUAGES = ("en", *sorted(stopwordsiso.langs() - {"en"}))[:63]
# The English list holds every country's domain and the likes of "man" and "win", so its short words are ours.
_SHORT_ENGLISH = (
    "a all am an and any are as at be but by can d did do don for get go got had has he her him his how i if "
    "im in is isn it its let ll m may me my no nor not now of off oh ok on one or our out own per re s say "
    "see she so t the to too up ve via vs was we who why yes yet you"
)
# Left by tools in posts of any language.
_EVERYWHERE = {"rt", "amp"}
# The log-odds for a language that each of its stop words gives.
_EVIDENCE = 2.5


def stop_languages(words: np.ndarray) -> np.ndarray:
    """For each hash of a word, a bit for each of LANGUAGES that lists it. English is the lowest."""
    return (
        pl.Series(words).replace_strict(*_lists(), default=0, return_dtype=pl.Int64).to_numpy(writable=True)
    )


def listed_words() -> np.ndarray:
    """The hashes of all languages' stop words."""
    return _lists()[0]


def in_own_language(offsets: np.ndarray, languages: np.ndarray, alone: bool = False) -> np.ndarray:
    """Which words are stop words of their text's language. `offsets` says where each text's words start.

    A short text says little about its language, so it leans to those of the other texts, and they to English.
    Judged `alone`, it leans only to English, and two stop words of another language outweigh that.
    """
    shares = np.full(len(LANGUAGES), 0.03 if alone else 0.005)
    shares[0] = 1
    for _ in range(1 if alone else 2):
        spoken = _likeliest(offsets, languages, np.log(shares))
        shares += np.bincount(spoken[spoken >= 0], minlength=len(LANGUAGES))
        shares = np.maximum(shares / shares.max(), 0.005)
    return languages >> np.repeat(np.maximum(spoken, 0), np.diff(offsets)) & 1 > 0


def pooled_stems(longest: int) -> np.ndarray:
    """Version 1 of the terms took these short words as stop words in any text."""
    return _pooled(longest).stem


@cache
def _pooled(longest: int) -> Tokens:
    languages = ("ar", "de", "en", "es", "fr", "id", "it", "nl", "pl", "pt", "ru", "sv", "tl", "tr")
    listed = stopwordsiso.stopwords(languages) | _EVERYWHERE
    return tokenize(pl.Series([word for word in listed if word.isalpha() and len(word) <= longest]), 1)[0]


@cache
def _lists() -> tuple[np.ndarray, np.ndarray]:
    listed = [stopwordsiso.stopwords(language) | _EVERYWHERE for language in LANGUAGES]
    listed[0] = {word for word in listed[0] if len(word) > 3} | {*_SHORT_ENGLISH.split(), *_EVERYWHERE}
    tokens, _ = tokenize(pl.Series([word for words in listed for word in words]))
    bit = np.repeat(1 << np.arange(len(listed)), [len(words) for words in listed])
    single = np.bincount(tokens.row)[tokens.row] == 1
    hashes, place = np.unique(tokens.word[single], return_inverse=True)
    bits = np.zeros(len(hashes), np.int64)
    np.bitwise_or.at(bits, place, bit[tokens.row[single]])
    return hashes, bits


@kernel
def _likeliest(offsets: np.ndarray, languages: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Each text's language, or -1 if no language lists any of its words."""
    spoken, odds = np.full(len(offsets) - 1, -1), np.empty(len(prior))
    for text in range(len(spoken)):
        listed = False
        for word in range(offsets[text], offsets[text + 1]):
            if languages[word]:
                for language in range(len(prior)):
                    so_far = odds[language] if listed else prior[language]
                    odds[language] = so_far + _EVIDENCE * (languages[word] >> language & 1)
                listed = True
        if listed:
            spoken[text] = odds.argmax()
    return spoken
