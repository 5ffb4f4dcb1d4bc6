"""The choice among an event's phrases: the best one, and a second where the best is too terse to say much."""

import numpy as np

from graphevent.kernels import kernel
from graphevent.summaries.phrases import Phrases, Words
from graphevent.summaries.wording import TITLE, Wording

_TERSE_CHARACTERS = 20
# A second phrase must score this much of the first, and be used by this share of the voters.
_SECOND_SCORE = 0.12
_SECOND_SHARE = 0.15
# So many words may stand between the two in a phrase that has both, as "in" does in "Floods in Colorado".
_LINKING_WORDS = 2
_JOINED_SHARE = 0.1  # one voter's such phrase will do only in a small crowd
_CASE_BIT = 32


@kernel
def best_phrases(words: Words, phrases: Phrases, wording: Wording, is_shared: np.ndarray) -> np.ndarray:
    """Each event's first and second phrase; -1 for none."""
    chosen, scores = np.full((2, len(is_shared)), -1), np.zeros(len(phrases.first))
    for event in range(len(is_shared)):
        begin, end = phrases.offsets[event], phrases.offsets[event + 1]
        lead = second = both = -1
        for phrase in range(begin, end):
            for word in range(phrases.first[phrase], phrases.last[phrase] + 1):
                share = max(words.share[word], phrases.share[phrase])
                scores[phrase] += words.worth[word] * np.sqrt(share) * phrases.appeal[phrase]
            if lead < 0 or scores[phrase] > scores[lead]:
                lead = phrase
        if lead >= 0 and _is_terse(phrases, wording, lead, is_shared[event]):
            needed = _SECOND_SCORE * scores[lead]
            for phrase in range(begin, end):
                is_common = phrases.uses.voters[phrase] > 1 and phrases.share[phrase] >= _SECOND_SHARE
                if (
                    is_common
                    and scores[phrase] > needed
                    and not _overlaps(words, phrases, wording, phrase, lead)
                ):
                    second, needed = phrase, scores[phrase]
        if second >= 0:
            for phrase in range(begin, end):
                is_heard = phrases.uses.voters[phrase] > 1 or phrases.share[phrase] >= _JOINED_SHARE
                is_better = is_heard and (both < 0 or scores[phrase] > scores[both])
                if is_better and _joins(words, phrases, phrase, lead, second):
                    both = phrase
        if both >= 0:
            lead, second = both, -1
        for phrase in range(begin, end):
            for turn, pick in enumerate((lead, second)):
                if pick >= 0 and phrases.uses.key[phrase] == phrases.uses.key[pick]:
                    held = chosen[turn, event]
                    if held < 0 or phrases.polish[phrase] > phrases.polish[held]:
                        chosen[turn, event] = phrase
    return chosen


@kernel
def _is_terse(phrases: Phrases, wording: Wording, phrase: int, is_shared: bool) -> bool:
    first, last, tokens = phrases.first[phrase], phrases.last[phrase], wording.tokens
    if tokens.end[last] - tokens.start[first] >= _TERSE_CHARACTERS:
        return False
    if phrases.is_word[phrase]:
        return True
    # Two words that many people put in their titles are the event's own name.
    is_proper = (
        tokens.row[first] % 3 == TITLE and phrases.share[phrase] >= 0.3 and not wording.is_number[first]
    )
    return is_shared and not is_proper


@kernel
def _joins(words: Words, phrases: Phrases, phrase: int, lead: int, second: int) -> bool:
    """Whether a phrase has all the words of two others, and little else."""
    spare = phrases.last[phrase] - phrases.first[phrase] + 1
    for part in (lead, second):
        for wanted in range(phrases.first[part], phrases.last[part] + 1):
            found = False
            for word in range(phrases.first[phrase], phrases.last[phrase] + 1):
                found |= words.key[word] == words.key[wanted]
            if not found:
                return False
            spare -= 1
    return spare <= _LINKING_WORDS


@kernel
def _overlaps(words: Words, phrases: Phrases, wording: Wording, one: int, other: int) -> bool:
    for word in range(phrases.first[one], phrases.last[one] + 1):
        for said in range(phrases.first[other], phrases.last[other] + 1):
            if words.is_weak[word] or words.is_weak[said]:
                continue
            if (
                words.key[word] == words.key[said]
                or _echoes(wording, word, said)
                or _echoes(wording, said, word)
            ):
                return True
    return phrases.uses.key[one] == phrases.uses.key[other]


@kernel
def _echoes(wording: Wording, word: int, other: int) -> bool:
    """Whether a word's first letters occur in another, as "floods" does in "flooding" and "qldfloods"."""
    start, end, points = wording.tokens.start, wording.tokens.end, wording.points
    length = min(5, end[word] - start[word])
    for place in range(start[other], end[other] - length + 1):
        same = 0
        for letter in range(length):
            same += points[start[word] + letter] | _CASE_BIT == points[place + letter] | _CASE_BIT
        if same == length and length >= 3:
            return True
    return False
