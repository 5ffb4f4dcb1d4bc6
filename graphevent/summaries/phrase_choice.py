"""The choice among an event's phrases: the best one, and a second where the best is too terse to say much."""

import numpy as np

from graphevent.kernels import kernel
from graphevent.summaries.phrases import Phrases, Words
from graphevent.summaries.wording import TITLE, Wording

_TERSE_CHARACTERS = 20
# A terse phrase gives way to a longer one that holds it, or takes a second, or both give way to one that
# joins them. Each needs so much of the first one's score, so many voters, and such a share of them.
_LONGER, _SECOND, _JOINED = range(3)
_NEEDS = ((0.4, 3.0, 0.1), (0.12, 2.0, 0.15), (0.0, 1.0, 0.1))
# So many other words may be in a phrase that holds others, as "in" is in "Floods in Colorado".
_LINKING_WORDS = 2
_CASE_BIT = 32


@kernel
def best_phrases(words: Words, phrases: Phrases, wording: Wording, is_shared: np.ndarray) -> np.ndarray:
    """Each event's first and second phrase; -1 for none."""
    chosen, scores = np.full((2, len(is_shared)), -1), np.zeros(len(phrases.first))
    for event in range(len(is_shared)):
        listed = range(phrases.offsets[event], phrases.offsets[event + 1])
        lead = second = -1
        for phrase in listed:
            for word in range(phrases.first[phrase], phrases.last[phrase] + 1):
                share = max(words.share[word], phrases.share[phrase])
                scores[phrase] += words.worth[word] * np.sqrt(share) * phrases.appeal[phrase]
            if lead < 0 or scores[phrase] > scores[lead]:
                lead = phrase
        for step in range(3):
            if lead < 0 or not _is_terse(phrases, wording, lead, is_shared[event]):
                break
            (score, voters, share), best = _NEEDS[step], -1
            for phrase in listed:
                users = phrases.uses.voters[phrase]
                is_common = users >= voters and (
                    phrases.share[phrase] >= share or (step == _JOINED and users > 1)
                )
                if not is_common or scores[phrase] <= (score * scores[lead] if best < 0 else scores[best]):
                    continue
                if step == _SECOND:
                    fits = not _overlaps(words, phrases, wording, phrase, lead)
                elif step == _LONGER:
                    is_other = (
                        phrases.uses.key[phrase] != phrases.uses.key[lead] and not phrases.is_word[phrase]
                    )
                    fits = is_other and _holds(words, phrases, phrase, lead, lead)
                else:
                    fits = second >= 0 and _holds(words, phrases, phrase, lead, second)
                best = phrase if fits else best
            if best >= 0:
                lead, second = (lead, best) if step == _SECOND else (best, -1)
        for phrase in listed:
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
def _has(words: Words, phrases: Phrases, phrase: int, word: int) -> bool:
    found = False
    for own in range(phrases.first[phrase], phrases.last[phrase] + 1):
        found |= words.key[own] == words.key[word]
    return found


@kernel
def _holds(words: Words, phrases: Phrases, phrase: int, lead: int, second: int) -> bool:
    """Whether a phrase has all the words of two others, and little else."""
    spare = phrases.last[phrase] - phrases.first[phrase] + 1
    for part in (lead, second):
        for word in range(phrases.first[part], phrases.last[part] + 1):
            if not _has(words, phrases, phrase, word):
                return False
            spare -= 1
    return spare <= _LINKING_WORDS


@kernel
def _overlaps(words: Words, phrases: Phrases, wording: Wording, first: int, second: int) -> bool:
    """Whether a word of either phrase starts as a part of the other does: "floods" and "qldflooding"."""
    start, end, points = wording.tokens.start, wording.tokens.end, wording.points
    for one, other in ((first, second), (second, first)):
        for word in range(phrases.first[one], phrases.last[one] + 1):
            length = min(5, end[word] - start[word])
            if words.is_weak[word]:
                continue
            if _has(words, phrases, other, word):
                return True
            for place in range(start[phrases.first[other]], end[phrases.last[other]] - length + 1):
                same = 0
                for letter in range(length):
                    same += points[start[word] + letter] | _CASE_BIT == points[place + letter] | _CASE_BIT
                if same == length >= 3:
                    return True
    return phrases.uses.key[first] == phrases.uses.key[second]
