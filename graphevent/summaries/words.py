"""What each word is worth to its event, from the weights in its clusters' profiles and who used it."""

from typing import NamedTuple

import numpy as np

from graphevent.core.stop_words import in_own_language, stop_languages
from graphevent.core.terms import stored_keys
from graphevent.core.weights import BURSTY, HOLDERS, WEIGHT
from graphevent.hashing import EMPTY, empty_table, slot_of
from graphevent.kernels import kernel
from graphevent.sparse import Rows, bucket, offsets_of, row_of_entries
from graphevent.summaries.wording import BREAK, TAGS, Wording

_UNPROFILED_WEIGHT = 0.03
_CALM_WORTH = 0.35
_FIRST_IDEOGRAPH = 0x2E80  # a lone letter's hash is its code point


class Tally(NamedTuple):
    """One entry for each use of a word or phrase, with what holds for it throughout its event."""

    key: np.ndarray  # the same number for the same spelling in the same event
    voters: np.ndarray  # how many of the sample's voters used it
    is_vote: np.ndarray  # true for each voter's first use
    burst: np.ndarray
    worth: np.ndarray


def event_terms(event_of: np.ndarray, terms: Rows) -> Rows:
    """The terms of each event's profiles. A term comes once for each cluster that has it."""
    offsets, order = bucket(event_of[row_of_entries(terms.offsets)], int(event_of.max()) + 1)
    # A cluster's weight grows slowly with its size, so that one album does not set the weights.
    values = terms.values / np.sqrt(terms.values[:, HOLDERS, None])
    return Rows(offsets, terms.keys[order], values.take(order, axis=0))


def tally(offsets: np.ndarray, stems: np.ndarray, voter: np.ndarray, terms: Rows) -> Tally:
    """Count uses, listed event by event and voter by voter, and look them up in the profiles."""
    key, is_vote, sums = _tally(offsets, stored_keys(stems), voter, terms)
    known = sums[:, WEIGHT] > 0
    weight = np.divide(sums[:, WEIGHT], sums[:, HOLDERS], np.full(len(sums), _UNPROFILED_WEIGHT), where=known)
    burst = np.divide(sums[:, BURSTY], sums[:, WEIGHT], np.zeros(len(sums)), where=known)
    worth = np.sqrt(weight) * (_CALM_WORTH + burst)
    return Tally(key, np.bincount(key[is_vote])[key], is_vote, burst[key], worth[key])


@kernel
def _tally(offsets: np.ndarray, hashes: np.ndarray, voter: np.ndarray, terms: Rows) -> tuple:
    key, is_vote = np.empty(len(hashes), np.int64), np.empty(len(hashes), np.bool_)
    latest, sums = np.full(len(hashes), -1, np.int32), np.zeros((len(hashes), 3), np.float32)
    used = 0
    for event in range(len(offsets) - 1):
        if offsets[event] == offsets[event + 1]:
            continue
        table = empty_table(offsets[event + 1] - offsets[event])
        key_in = np.empty(len(table), np.int64)
        for use in range(offsets[event], offsets[event + 1]):
            slot = slot_of(table, hashes[use])
            if table[slot] == EMPTY:
                table[slot], key_in[slot] = hashes[use], used
                used += 1
            key[use] = key_in[slot]
            is_vote[use], latest[key[use]] = latest[key[use]] != voter[use], voter[use]
        for entry in range(terms.offsets[event], terms.offsets[event + 1]):
            slot = slot_of(table, terms.keys[entry])
            if table[slot] != EMPTY:
                for column in range(3):
                    sums[key_in[slot], column] += terms.values[entry, column]
    return key, is_vote, sums[:used]


def weak_words(wording: Wording, offsets: np.ndarray, words: Tally, share: np.ndarray) -> np.ndarray:
    """Stop words and lone letters.

    The lists also hold such words as "fire". These count where many people suddenly use them, as a tag or
    beside a word that is in no list.
    """
    tokens = wording.tokens
    letters = tokens.end - tokens.start
    languages = stop_languages(tokens.word)
    # An event may mix languages, and people mix English into any. One excerpt is often too short to tell.
    # Other events have no say, so that a description does not depend on what is described with it.
    in_excerpt = in_own_language(offsets_of(np.bincount(tokens.row // 3)), languages, alone=True)
    listed = (np.bincount(words.key, in_excerpt) >= np.bincount(words.key) / 3)[words.key]
    listed |= in_own_language(offsets, languages, alone=True) | (languages & 1 > 0)
    linked = wording.joint[1:-1] != BREAK
    beside_content = np.zeros(len(listed), np.bool_)
    beside_content[1:] |= linked & ~listed[:-1]
    beside_content[:-1] |= linked & ~listed[1:]
    is_placed = beside_content | (tokens.row % 3 == TAGS)
    is_content = is_placed & (letters >= 4) & (words.burst >= 0.6) & (share >= 0.35) & (words.voters >= 3)
    lone = (letters == 1) & (tokens.word < _FIRST_IDEOGRAPH) & ~wording.is_number
    return (listed & ~is_content) | lone
