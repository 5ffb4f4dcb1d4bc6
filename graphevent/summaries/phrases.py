"""The phrases that could name each event, as its documents wrote them, and how well each would."""

from typing import NamedTuple

import numpy as np

from graphevent.core.profiles import Profiles
from graphevent.core.tokens import appended
from graphevent.kernels import kernel
from graphevent.summaries.rises import stored_rises
from graphevent.summaries.samples import Sample
from graphevent.summaries.wording import BREAK, DESCRIPTION, GLUED, RUN_ON, SPACE, TAGS, TITLE, Wording
from graphevent.summaries.words import Tally, event_terms, tally, weak_words

MAX_CHARACTERS = 60
_MAX_WORDS = 12
# Up to this length, a title's phrase counts though its words are rare: others may have made it one tag.
_COMPOUND_WORDS = 4
# A word that people only use in hashtags is a label, and tells an outsider less than one of their sentences.
_LABEL_WORTH = 0.3
# The words of a long story cease to be unusual, so a word's rise is a mean that leans to its highest values.
_RISE_POWER = 3


class Words(NamedTuple):
    """One entry for each word of the Wording."""

    offsets: np.ndarray  # where each event's start
    key: np.ndarray
    is_vote: np.ndarray
    share: np.ndarray  # of the event's voters
    is_shared: np.ndarray
    is_weak: np.ndarray
    worth: np.ndarray  # nothing for a weak word
    rise: np.ndarray  # among those who used it


class Phrases(NamedTuple):
    """One entry for each use of a phrase."""

    offsets: np.ndarray  # where each event's start
    first: np.ndarray  # its words, inclusive
    last: np.ndarray
    is_word: np.ndarray  # written without a space
    uses: Tally
    share: np.ndarray
    appeal: np.ndarray  # what its popularity and form multiply the worth of its words by
    polish: np.ndarray  # how near this spelling is to what print would use


def find_phrases(
    sample: Sample, wording: Wording, event_of: np.ndarray, profiles: Profiles
) -> tuple[Words, Phrases]:
    terms = event_terms(event_of, profiles.terms)
    voter_of, voters = np.cumsum(sample.is_voter), np.bincount(sample.event, sample.is_voter)
    excerpt = wording.tokens.row // 3
    voter, crowd = voter_of[excerpt], voters[sample.event][excerpt]
    is_tag = wording.tokens.row % 3 == TAGS
    # In scripts without spaces, a hashtag is often a whole headline.
    is_spaced = (wording.joint[:-1] != RUN_ON) & (wording.joint[1:] != RUN_ON)
    is_label = is_spaced & (wording.is_hashtag | (is_tag & sample.of_posts[sample.event][excerpt]))
    wording = wording._replace(is_hashtag=is_label)

    offsets = np.searchsorted(excerpt, sample.offsets)
    counted = tally(offsets, wording.tokens.stem, voter, terms)
    share, is_shared = counted.voters / crowd, counted.voters > 1
    is_weak = weak_words(wording, offsets, counted, share)
    in_prose = (np.bincount(counted.key, ~wording.is_hashtag) / np.bincount(counted.key))[counted.key]
    rise = stored_rises(sample.excerpts["rising"], excerpt, wording.tokens.stem)
    rise = (np.bincount(counted.key, rise**_RISE_POWER * counted.is_vote)[counted.key] / counted.voters) ** (
        1 / _RISE_POWER
    )
    worth = (
        counted.worth
        * (1 + 2 * rise)
        * np.select([is_weak, wording.is_number], [0, 0.2], np.minimum(_LABEL_WORTH + 1.4 * in_prose, 1))
    )
    words = Words(offsets, counted.key, counted.is_vote, share, is_shared, is_weak, worth, rise)

    # A number that nobody repeats is a counter, as in "Parade 17", and parts phrases as punctuation does.
    counter = wording.is_number & ~is_shared
    # So does a cashtag, which would only repeat the company's name.
    joint, parts = wording.joint.copy(), counter | (wording.points[wording.tokens.start - 1] == ord("$"))
    joint[(np.append(parts, False) | np.append(False, parts)) & (joint == SPACE)] = BREAK
    wording = wording._replace(joint=joint)
    first, last, stem, spaces = np.ascontiguousarray(_list_phrases(wording, words, counter, crowd > 1).T)

    phrase_offsets = np.searchsorted(first, offsets)
    uses = tally(phrase_offsets, stem, voter[first], terms)
    # Under a title, a description is often its author's boilerplate, and in an album nobody outvotes it.
    has_title = (sample.texts["title"] != "").to_numpy()
    description_form = np.select([~has_title, sample.people[sample.event] > 1], [1.05, 0.6], 0.2)
    audience = crowd[first]
    form, polish = _forms(wording, is_weak, description_form, first, last)
    # Whether to write "earthquake" or "earth quake" is decided by those who used it outside tags.
    in_prose = ~(is_tag | wording.is_hashtag)[first]
    spelling = np.unique(uses.key * _MAX_WORDS + spaces, return_inverse=True)[1]
    writers = np.bincount(spelling, in_prose * uses.is_vote)[spelling]
    polish += _MAX_WORDS * np.maximum(writers - 1, 0) * in_prose
    appeal = form * np.sqrt((uses.voters - 0.6) / audience)
    return words, Phrases(
        phrase_offsets, first, last, spaces == 0, uses, uses.voters / audience, appeal, polish
    )


@kernel
def _list_phrases(
    wording: Wording, words: Words, counter: np.ndarray, takes_phrases: np.ndarray
) -> np.ndarray:
    """Each phrase's first and last word, stem and spaces."""
    tokens, joint = wording.tokens, wording.joint
    found = [(0, 0, 0, 0)]  # shows the compiler its type
    for first in range(len(counter)):
        in_title = tokens.row[first] % 3 == TITLE
        opens_title = in_title and joint[first] == BREAK
        loose_start = words.is_weak[first] and joint[first + 1] != GLUED
        if joint[first] == GLUED or (loose_start and not opens_title):
            continue
        spelling = spaces = content = 0
        is_shared = True
        for last in range(first, len(counter)):
            if last > first and joint[last] != GLUED:
                spaces += 1
                if joint[last] == BREAK or not takes_phrases[first]:
                    break
            if (
                counter[last]
                or tokens.end[last] - tokens.start[first] > MAX_CHARACTERS
                or spaces == _MAX_WORDS
            ):
                break
            is_shared &= words.is_shared[last]
            if spaces and not (is_shared or in_title):
                break
            # The hash of the words run together, so that "Zombie Walk" and `zombiewalk` are one phrase.
            spelling, stem = appended(spelling, tokens, last)
            content += not (words.is_weak[last] or wording.is_number[last])

            is_heading = opens_title and joint[last + 1] == BREAK
            loose_end = words.is_weak[last] and joint[last] != GLUED
            is_tidy = not (loose_start or loose_end) and (is_shared or spaces < _COMPOUND_WORDS)
            if content and joint[last + 1] != GLUED and (is_heading or is_tidy):
                found.append((first, last, stem, spaces))
    return np.array(found)[1:]


@kernel
def _forms(
    wording: Wording, is_weak: np.ndarray, description_form: np.ndarray, firsts: np.ndarray, lasts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How well each use reads as a name: best a whole title of a few words, with capitals as in print."""
    tokens, joint = wording.tokens, wording.joint
    forms, polish = np.empty(len(firsts)), np.empty(len(firsts))
    for use in range(len(firsts)):
        first, last = firsts[use], lasts[use]
        field, is_whole = tokens.row[first] % 3, joint[first] == BREAK and joint[last + 1] == BREAK
        form = 1 / (1 + ((tokens.end[last] - tokens.start[first]) / 45) ** 2)
        if field == TITLE:
            form *= 1.5 if is_whole else 1.2
        elif field == DESCRIPTION:
            form *= description_form[tokens.row[first] // 3]
        written = parts = printed = 0
        for word in range(first, last + 1):
            parts += 1
            written += word == first or joint[word] != GLUED
            wants_capital = word == first or not is_weak[word]
            printed += wording.is_capital[word] == wants_capital and not wording.is_shouted[word]
            form *= 0.7 if wording.is_shouted[word] else 1.0
        form *= (1 + 0.2 * printed / parts) * (0.65 if written == 1 else 1.0) * (written / parts) ** 0.3
        form *= 0.35 if wording.is_hashtag[first] else 1.0
        forms[use] = form * 0.85 ** ((joint[first] == RUN_ON) + (joint[last + 1] == RUN_ON))
        is_slogan = wording.is_hashtag[first] and written == 1 < parts
        polish[use] = written + (printed + is_slogan) / (parts + 2) + 0.01 * form
    return forms, polish
