"""What each word is worth to its event, from the weights in its clusters' profiles and who used it."""

from typing import NamedTuple

import numpy as np

from graphevent.core.profiles import HOLDERS, stored_keys
from graphevent.core.weights import BURSTY, WEIGHT
from graphevent.kernels import kernel
from graphevent.sparse import Rows, bucket, row_of_entries
from graphevent.summaries.wording import BREAK, TAGS, Wording

_UNPROFILED_WEIGHT = 0.03
_CALM_WORTH = 0.35
_FIRST_IDEOGRAPH = 0x2E80  # a lone letter's hash is its code point


class Terms(NamedTuple):
    """The terms of all events' profiles, event by event. A term comes once for each cluster that has it."""

    offsets: np.ndarray
    keys: np.ndarray
    values: np.ndarray


class Tally(NamedTuple):
    """One entry for each use of a word or phrase, with what holds for it throughout its event."""

    key: np.ndarray  # the same number for the same spelling in the same event
    speakers: np.ndarray  # how many of the sample's speakers used it
    at_peak: np.ndarray  # how many of them in the event's busiest two weeks
    burst: np.ndarray
    worth: np.ndarray


def event_terms(event_of: np.ndarray, terms: Rows) -> Terms:
    offsets, order = bucket(event_of[row_of_entries(terms.offsets)], int(event_of.max()) + 1)
    # Every cluster has a say that grows slowly with its size, so that one album does not set the weights.
    values = terms.values / np.sqrt(terms.values[:, HOLDERS, None])
    return Terms(offsets, terms.keys[order], values.take(order, axis=0))


def tally(
    offsets: np.ndarray, stems: np.ndarray, speaker: np.ndarray, in_peak: np.ndarray, terms: Terms
) -> Tally:
    """Count uses, listed event by event and speaker by speaker, and look them up in the profiles."""
    hashes = stored_keys(stems)
    longest = int(np.diff(offsets).max())
    key, counts, sums = _tally(offsets, hashes, speaker, in_peak, terms, 4 << longest.bit_length())
    known = sums[:, WEIGHT] > 0
    weight = np.divide(sums[:, WEIGHT], sums[:, HOLDERS], np.full(len(sums), _UNPROFILED_WEIGHT), where=known)
    burst = np.divide(sums[:, BURSTY], sums[:, WEIGHT], np.zeros(len(sums)), where=known)
    worth = np.sqrt(weight) * (_CALM_WORTH + burst)
    return Tally(key, counts[0][key], counts[1][key], burst[key], worth[key])


@kernel
def _slot(table: np.ndarray, hashes: np.ndarray, first: int, wanted: int) -> int:
    """Open addressing over uses. Entries before `first` belong to earlier events, and count as free."""
    slot = wanted & (len(table) - 1)
    while table[slot] >= first and hashes[table[slot]] != wanted:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel
def _tally(
    offsets: np.ndarray, hashes: np.ndarray, speaker: np.ndarray, in_peak: np.ndarray, terms: Terms, size: int
) -> tuple:
    table, key = np.full(size, -1), np.empty(len(hashes), np.int64)
    counts, latest = np.zeros((2, len(hashes)), np.int32), np.full((2, len(hashes)), -1, np.int32)
    sums = np.zeros((len(hashes), 3), np.float32)
    used = 0
    for event in range(len(offsets) - 1):
        first = offsets[event]
        for use in range(first, offsets[event + 1]):
            slot = _slot(table, hashes, first, hashes[use])
            if table[slot] < first:
                table[slot], key[use] = use, used
                used += 1
            key[use] = key[table[slot]]
            for column in range(1 + in_peak[use]):
                counts[column, key[use]] += latest[column, key[use]] != speaker[use]
                latest[column, key[use]] = speaker[use]
        for entry in range(terms.offsets[event], terms.offsets[event + 1]):
            use = table[_slot(table, hashes, first, terms.keys[entry])]
            if use >= first:
                for column in range(3):
                    sums[key[use], column] += terms.values[entry, column]
    return key, counts, sums[:used]


def weak_words(wording: Wording, offsets: np.ndarray, words: Tally, share: np.ndarray) -> np.ndarray:
    """Stop words of the event's language, and lone letters.

    The lists also hold such words as "fire". These count where many people suddenly use them, as a tag or
    beside a word that is in no list.
    """
    tokens = wording.tokens
    letters = tokens.end - tokens.start
    listed = _in_own_language(offsets, wording.stop_languages)
    linked = wording.joint[1:-1] != BREAK
    beside_content = np.zeros(len(listed), np.bool_)
    beside_content[1:] |= linked & ~listed[:-1]
    beside_content[:-1] |= linked & ~listed[1:]
    is_placed = beside_content | (tokens.row % 3 == TAGS)
    redeemed = is_placed & (letters >= 4) & (words.burst >= 0.6) & (share >= 0.35) & (words.speakers >= 3)
    lone = (letters == 1) & (tokens.word < _FIRST_IDEOGRAPH) & ~wording.is_number
    return (listed & ~redeemed) | lone


@kernel
def _in_own_language(offsets: np.ndarray, languages: np.ndarray) -> np.ndarray:
    """Which words are stop words in English, or in a language with nearly the most hits in their event."""
    listed, hits = np.zeros(len(languages), np.bool_), np.zeros(63, np.int64)
    for event in range(len(offsets) - 1):
        hits[:] = 0
        most = 0
        for token in range(offsets[event], offsets[event + 1]):
            if languages[token]:
                for bit in range(63):
                    hits[bit] += languages[token] >> bit & 1
        for bit in range(63):
            most = max(most, hits[bit])
        spoken = 1
        for bit in range(63):
            spoken |= (hits[bit] >= 0.4 * most) << bit
        for token in range(offsets[event], offsets[event + 1]):
            listed[token] = languages[token] & spoken != 0
    return listed
