"""What an event's people agree on, and what is only one person's claim.

The first reports say what happened, and later posts add rumours and reactions. So a word is agreed as far as
it is used both in the opening and overall. Many copies of one claim are not agreement.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.summaries.counts import highest
from graphevent.summaries.phrases import Words
from graphevent.summaries.samples import Sample
from graphevent.summaries.wording import Wording

_OPENING_SHARE, _MIN_OPENING = 1 / 3, 12
_FIRST_VOTE = 0.25  # the weight of an added first report, in the share of all who used a word
_LATER_TRUST = 0.1  # the opening may be strays, so a word that comes later is not worthless
# A word with less agreement than this is partly its author's own.
_AGREED_SHARE = 0.15
# More agreement adds nothing, so that what happened weighs as much as the names that everyone uses. Only the
# event's one main word counts for more, since a text without it does not say what it is about.
_FULL_SHARE, _SUBJECT_SHARE = 0.25, 0.6
_RISEN_RELIEF = 0.7
OWN_WORD, _OWN_STOP_WORD = 0.3, 0.2  # their cost, where the best words are worth about 1


class Agreement(NamedTuple):
    gist: np.ndarray  # for each word: what it adds to a text that should tell the event
    own: np.ndarray  # for each word: what it costs as its author's own claim or opinion
    lateness: np.ndarray  # for each excerpt, from 0 to 1. Strays before the start come last.


def find_agreement(sample: Sample, wording: Wording, words: Words, start: np.ndarray) -> Agreement:
    moment, event, excerpt = sample.excerpts["moment"], sample.event, wording.tokens.row // 3
    turn = sample.ranks(moment, moment < start[event])
    is_first_report = sample.excerpts["documents"] == 0
    # Turns are counted in the fair sample alone.
    fair_before, position = np.zeros(len(event) + 1), sample.offsets[event] + turn
    fair_before[position + 1] = ~is_first_report
    fair_before = np.cumsum(fair_before)
    turn = fair_before[position] - fair_before[sample.offsets[event]]
    excerpts = np.bincount(event, ~is_first_report)[event]
    credit = np.maximum(sample.excerpts["credit"], 0.01) * (sample.is_voter | is_first_report)
    # Here each first report has a vote of its own.
    is_vote, added = words.is_vote.copy(), np.flatnonzero(is_first_report[excerpt])
    is_vote[added] = pl.Series(excerpt[added] << 32 | words.key[added]).is_first_distinct().to_numpy()

    def share(weight: np.ndarray) -> np.ndarray:
        total = np.maximum(np.bincount(event, weight), 1e-9)[event]
        return np.bincount(words.key, (weight / total)[excerpt] * is_vote)

    in_opening = turn < np.maximum(_OPENING_SHARE * excerpts, _MIN_OPENING)
    overall, opening = share(credit * np.where(is_first_report, _FIRST_VOTE, 1)), share(credit * in_opening)
    repeated = 1 - 1 / np.bincount(words.key, is_vote)
    agreed = (np.sqrt(overall * (_LATER_TRUST * overall + (1 - _LATER_TRUST) * opening)) * repeated)[
        words.key
    ]
    of_word, weight = event[excerpt], words.worth * agreed
    is_subject = weight == highest(of_word, weight, len(start))[of_word]
    gist = words.worth / 2 * np.minimum(agreed, np.where(is_subject, _SUBJECT_SHARE, _FULL_SHARE)) ** 0.7
    own = np.where(words.is_weak, _OWN_STOP_WORD, OWN_WORD) * np.maximum(1 - agreed / _AGREED_SHARE, 0)
    # A word that rose in the whole collection is to the point, though few in the sample used it.
    own *= 1 - _RISEN_RELIEF * words.rise * ~words.is_weak
    return Agreement(gist, own, turn / excerpts)
