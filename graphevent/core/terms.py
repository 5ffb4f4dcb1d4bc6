"""Each document's terms: the words of its title, tags and description, with compounds opened up.

People write the same name as "Fête des Lumières" and as `fetedeslumieres`. Where a window holds both, each
spelling also counts as the other.
"""

from functools import cache

import numpy as np
import polars as pl
import stopwordsiso

from graphevent.core.tokens import HASH_BASE, Tokens, tokenize
from graphevent.kernels import kernel
from graphevent.sparse import Rows, gather

MAX_FIELD_CHARACTERS = 1500
# A field with more words than this counts as if it had this many, so that one essay or a wall of tags
# cannot drown the title.
_FULL_WEIGHT_WORDS = 12
# Where languages mix, one language's articles burst with its events, and would tie them together. Only short
# words count less, since the lists also hold the likes of "fire".
_PARTICLE_LANGUAGES = ("ar", "de", "en", "es", "fr", "id", "it", "nl", "pl", "pt", "ru", "sv", "tl", "tr")
_MAX_PARTICLE_LETTERS = 3
_PARTICLE_USE = 0.25
_STRADDLING_USE = 0.2
_MAX_PARTS = 4
_MIN_COMPOUND_LETTERS = 6


def count_terms(documents: pl.DataFrame) -> tuple[Rows, np.ndarray]:
    """How much each document uses each term, and the stem hash that each dense key stands for."""
    fields = [documents["title"], documents["tags"].list.join(" , "), documents["description"]]
    tokens, _ = tokenize(pl.concat(fields).str.slice(0, MAX_FIELD_CHARACTERS))
    stems, term = np.unique(tokens.stem, return_inverse=True)
    first, parts, compound = _find_compounds(tokens, stems, _table_of(stems))

    spelled_out = np.full(len(stems), -1)
    spelled_out[compound[::-1]] = np.arange(len(compound))[::-1]
    joined = np.flatnonzero(spelled_out[term] >= 0)
    sources, terms = [np.arange(len(term)), first], [term, compound]
    for part in range(_MAX_PARTS):
        joined = joined[parts[spelled_out[term[joined]]] > part]
        sources.append(joined)
        terms.append(term[first[spelled_out[term[joined]]] + part])

    field = tokens.row[np.concatenate(sources)]
    words = np.bincount(tokens.row)[field]
    use = np.sqrt(np.minimum(1, _FULL_WEIGHT_WORDS / words))
    use[: len(term)] *= _wordlikeness(tokens, term)
    uses = gather(field % len(documents), np.concatenate(terms), use[:, None], len(documents))
    uses.values[np.isin(stems, _particles())[uses.keys]] *= _PARTICLE_USE
    return uses, stems


def _wordlikeness(tokens: Tokens, term: np.ndarray) -> np.ndarray:
    """In a script without spaces, a run that straddles two words is rarer than the runs that it overlaps."""
    count = np.bincount(term)[term]
    overlaps = np.flatnonzero(tokens.start[1:] < tokens.end[:-1])
    commonest = count.copy()
    commonest[overlaps] = np.maximum(count[overlaps], count[overlaps + 1])
    commonest[overlaps + 1] = np.maximum(commonest[overlaps + 1], count[overlaps])
    return np.maximum(count / commonest, _STRADDLING_USE)


@cache
def _particles() -> np.ndarray:
    listed = stopwordsiso.stopwords(_PARTICLE_LANGUAGES) | {"rt", "amp"}
    return tokenize(
        pl.Series([word for word in listed if word.isalpha() and len(word) <= _MAX_PARTICLE_LETTERS])
    )[0].stem


@kernel
def _slot(table: np.ndarray, stems: np.ndarray, stem: int) -> int:
    slot = ((stem * 0x2545F4914F6CDD1D) >> 32) & (len(table) - 1)
    while table[slot] >= 0 and stems[table[slot]] != stem:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel
def _table_of(stems: np.ndarray) -> np.ndarray:
    size = 4
    while size < 4 * len(stems):
        size *= 2
    table = np.full(size, -1, np.int64)
    for term in range(len(stems)):
        table[_slot(table, stems, stems[term])] = term
    return table


@kernel
def _find_compounds(tokens: Tokens, stems: np.ndarray, table: np.ndarray) -> tuple:
    """Runs of words that spell another word of the window: first token, length, and that word's key."""
    count = len(tokens.row)
    found = np.empty((3, count), np.int64)
    used = 0
    for first in range(count):
        spelling, letters = tokens.word[first], tokens.end[first] - tokens.start[first]
        longest = -1
        for last in range(first + 1, min(first + _MAX_PARTS, count)):
            if (
                tokens.row[last] != tokens.row[first]
                or not 0 <= tokens.start[last] - tokens.end[last - 1] <= 1
            ):
                break
            length = tokens.end[last] - tokens.start[last]
            for _ in range(length - 1):
                spelling *= HASH_BASE
            if tokens.stem[last] != tokens.word[last]:
                stem = spelling + tokens.stem[last]
            else:
                stem = spelling * HASH_BASE + tokens.word[last]
            spelling = spelling * HASH_BASE + tokens.word[last]
            letters += length
            # A lone letter would make "world's" spell "world".
            if letters >= _MIN_COMPOUND_LETTERS and length > 1:
                term = table[_slot(table, stems, stem)]
                if term >= 0:
                    longest = term
                    found[0, used], found[1, used], found[2, used] = first, last - first + 1, term
        if longest >= 0:
            used += 1
    return found[0, :used], found[1, :used], found[2, :used]
