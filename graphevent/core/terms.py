"""Each document's terms: the words of its title, tags and description, with compounds opened up.

People write the same name as "Fête des Lumières" and as `fetedeslumieres`. Where a window holds both, each
spelling also counts as the other.
"""

import numpy as np
import polars as pl

from graphevent.core import tuning
from graphevent.core.stop_words import in_own_language, pooled_stems, stop_languages
from graphevent.core.tokens import Tokens, appended, is_emoji, tokenize
from graphevent.hashing import EMPTY, SPREAD, empty_table, slot_of
from graphevent.kernels import kernel
from graphevent.sparse import Rows, bucket, gather


def count_terms(documents: pl.DataFrame, version: int = 2) -> tuple[Rows, np.ndarray]:
    """How much each document uses each term, and the stem hash that each dense key stands for."""
    fields = [documents["title"], documents["tags"].list.join(" , "), documents["description"]]
    texts = pl.concat(fields).str.slice(0, tuning.MAX_FIELD_CHARACTERS)
    tokens, _ = tokenize(texts, version, emoji=version > 1)
    stems, term = np.unique(tokens.stem, return_inverse=True)
    first, parts, compound = _find_compounds(tokens, stems)

    # Each use is of a `word` as written, of the `compound` that words spell, or of a compound's parts.
    spelled_out = np.full(len(stems), -1)
    spelled_out[compound[::-1]] = np.arange(len(compound))[::-1]
    joined = np.flatnonzero(spelled_out[term] >= 0)
    sources, words = [np.arange(len(term))], [np.arange(len(term))]
    for part in range(tuning.MAX_COMPOUND_PARTS):
        joined = joined[parts[spelled_out[term[joined]]] > part]
        sources.append(joined)
        words.append(first[spelled_out[term[joined]]] + part)
    sources.insert(1, first)
    terms = np.concatenate([term, compound, *(term[word] for word in words[1:])])

    field = tokens.row[np.concatenate(sources)]
    use = np.sqrt(np.minimum(1, tuning.FULL_WEIGHT_WORDS / np.bincount(tokens.row)[field]))
    use[: len(term)] *= _wordlikeness(tokens, term)
    if version > 1:
        worth = _worth(tokens, len(documents))
        use *= np.concatenate([worth, np.ones(len(first)), *(worth[word] for word in words[1:])])
    uses = gather(field % len(documents), terms, use[:, None], len(documents))
    if version == 1:
        is_stop_word = np.isin(stems, pooled_stems(tuning.MAX_STOP_WORD_LETTERS))
        uses.values[is_stop_word[uses.keys]] *= tuning.STOP_WORD_USE
    return uses, stems


def stored_keys(stems: np.ndarray) -> np.ndarray:
    """The 32 bits by which stored summaries know each term."""
    return ((stems * SPREAD) >> 32) & 0xFFFFFFFF


def _worth(tokens: Tokens, documents: int) -> np.ndarray:
    """Less than 1 for an emoji, and for a short stop word of its document's language."""
    languages = stop_languages(tokens.word)
    listed = np.flatnonzero(languages)
    offsets, order = bucket(tokens.row[listed] % documents, documents)
    stop_words = listed[order][in_own_language(offsets, languages[listed[order]])]
    worth = np.where(is_emoji(tokens), tuning.EMOJI_USE, 1)
    worth[stop_words[tokens.letters[stop_words] <= tuning.MAX_STOP_WORD_LETTERS]] = tuning.STOP_WORD_USE
    return worth


def _wordlikeness(tokens: Tokens, term: np.ndarray) -> np.ndarray:
    """In a script without spaces, a run that straddles two words is rarer than the runs that it overlaps."""
    count = np.bincount(term)[term]
    overlaps = np.flatnonzero(tokens.start[1:] < tokens.end[:-1])
    commonest = count.copy()
    commonest[overlaps] = np.maximum(count[overlaps], count[overlaps + 1])
    commonest[overlaps + 1] = np.maximum(commonest[overlaps + 1], count[overlaps])
    return np.maximum(count / commonest, tuning.STRADDLING_USE)


@kernel
def _find_compounds(tokens: Tokens, stems: np.ndarray) -> tuple:
    """Runs of words that spell another word of the window: first token, length, and that word's key."""
    table = empty_table(2 * len(stems))
    term_in = np.empty(len(table), np.int32)
    for term in range(len(stems)):
        slot = slot_of(table, stems[term])
        table[slot], term_in[slot] = stems[term], term

    count = len(tokens.row)
    found = np.empty((3, count), np.int64)
    used = 0
    for first in range(count):
        spelling, letters, spells_one = tokens.word[first], tokens.letters[first], False
        for last in range(first + 1, min(first + tuning.MAX_COMPOUND_PARTS, count)):
            gap = tokens.start[last] - tokens.end[last - 1]
            if tokens.row[last] != tokens.row[first] or not 0 <= gap <= 1:
                break
            spelling, stem = appended(spelling, tokens, last)
            letters += tokens.letters[last]
            # A lone letter would make "world's" spell "world".
            if letters >= tuning.MIN_COMPOUND_LETTERS and tokens.letters[last] > 1:
                slot = slot_of(table, stem)
                if table[slot] != EMPTY:
                    spells_one = True
                    found[0, used], found[1, used], found[2, used] = first, last - first + 1, term_in[slot]
        used += spells_one
    return found[0, :used], found[1, :used], found[2, :used]
