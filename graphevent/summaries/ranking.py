"""Each event's kind and score. Size alone would put albums, landmarks and spam first."""

import numpy as np
import polars as pl

from graphevent.sparse import row_of_entries
from graphevent.summaries import kinds
from graphevent.summaries.counts import Counts, highest
from graphevent.summaries.digests import UPLOADED
from graphevent.summaries.kinds import MIN_PEOPLE
from graphevent.summaries.phrases import Phrases, Words
from graphevent.summaries.rises import MIN_RISE
from graphevent.summaries.samples import PEAK_HOURS, Sample
from graphevent.summaries.sentences import IS_PERSONAL
from graphevent.summaries.wording import BREAK, GLUED, Wording

_MIN_PEAK_SHARE = 0.4
_ALBUM_SHARE = 0.8
_CROWD = 6
_MIN_OUTING_PHOTOS = 5
# A group that is most of its collection has no usual rate, so words that this share of it used all burst.
_DEFINING_SHARE = 0.25
# A word counts in full if so many others used it, or in a large sample this share.
_AGREEING_PEOPLE, _AGREEING_SHARE = 3, 0.1
# Two words that stand together in this share of their uses are one name, and count as the stronger.
_NAME_SHARE = 0.4
_WEIGHTS = np.array([0.1, 0.6, 0.3])  # of a person's strongest words
_PERSONAL_WEIGHT = 0.3
_CHANCE_SHARE = 0.09  # what chatter reaches, since it is grouped by the words that it shares

# The witnesses beyond the first, each weighted by how far their words stood out; and how many were sampled.
Evidence = tuple[np.ndarray, np.ndarray]


def rank_events(
    sample: Sample, wording: Wording, words: Words, phrases: Phrases, counts: Counts
) -> pl.DataFrame:
    nearly, people = np.where(
        sample.of_posts,
        _in_posts(sample, wording, words, counts),
        _in_photos(sample, wording, phrases, counts),
    )
    evidence = nearly * (people >= MIN_PEOPLE)
    peak_share = np.bincount(sample.event, sample.is_main & sample.in_peak) / sample.people
    is_confirmed = (counts.people >= MIN_PEOPLE) | counts.is_personal
    is_event = (evidence >= 1) & is_confirmed & (sample.of_posts | (peak_share >= _MIN_PEAK_SHARE))

    # Nobody else can confirm one person's outing, and its photos need have no words, nor name their owner.
    at_peak = np.bincount(sample.event, sample.excerpts["documents"] * sample.in_peak)
    photos = counts.documents * at_peak / np.bincount(sample.event, sample.excerpts["documents"])
    has_no_owner = (counts.authors == 0) & (
        np.bincount(sample.event, sample.excerpts["clock"] != UPLOADED) > 0
    )
    is_outing = (counts.is_personal | has_no_owner) & ~sample.of_posts & (photos >= _MIN_OUTING_PHOTOS)
    evidence = np.where(is_outing, evidence + np.sqrt(photos), evidence)
    is_event |= is_outing

    is_album = (counts.documents > 1) & (counts.people < _CROWD) & (sample.main_share >= _ALBUM_SHARE)
    is_topic = (counts.people >= _CROWD) | ((counts.people >= MIN_PEOPLE) & (counts.hours > PEAK_HOURS))
    kind = np.select([is_event, is_album, is_topic], [kinds.EVENT, kinds.ALBUM, kinds.TOPIC], kinds.MINOR)
    # Below 1: first what was nearly an event, then by people, and last the albums and lone documents by size.
    doubtful = ~is_album * (nearly * peak_share**2 + 0.05 * np.log(np.maximum(counts.witnesses, 1)))
    doubtful += 0.002 * np.log(counts.documents)
    score = np.where(is_event, 1 + evidence, doubtful / (1 + doubtful))
    return pl.DataFrame({"kind": kind, "score": score.round(4)})


def _in_photos(sample: Sample, wording: Wording, phrases: Phrases, counts: Counts) -> Evidence:
    """Those who used the best bursting phrase in the busiest two weeks.

    A phrase, unlike a word, unites a festival's name in a title with the same as one tag.
    """
    uses, event = phrases.uses, row_of_entries(phrases.offsets)
    burst = np.maximum(uses.burst, counts.dominance[event] * (phrases.share >= _DEFINING_SHARE))
    in_peak = sample.in_peak[wording.tokens.row[phrases.first] // 3]
    people = np.bincount(uses.key, uses.is_vote & in_peak)[uses.key]
    scale = np.maximum(counts.witnesses - 1, 0) / np.maximum(sample.people - 1, 1)
    witnesses = (people - 1) * burst * (burst >= MIN_RISE) * (scale * (sample.people > 1))[event]
    of_any, of_enough = (
        highest(event, witnesses * (people >= least), len(scale)) for least in (0, MIN_PEOPLE)
    )
    return np.where(of_enough >= 1, of_enough, of_any), np.where(of_enough >= 1, MIN_PEOPLE, 0)


def _in_posts(sample: Sample, wording: Wording, words: Words, counts: Counts) -> Evidence:
    """Those who share two rising words with others.

    People who report news agree on several things: who, what and where. Chatter and hashtag games share a
    subject and nothing else, so each person's second and third strongest words decide.
    """
    used = np.flatnonzero(words.is_vote & words.is_shared & ~words.is_weak)
    strength = _strengths(sample, wording, words, counts, used)
    # The parts of "#WorstFirstDates" are one word.
    starts = np.flatnonzero(np.diff(np.cumsum(wording.joint != GLUED)[used], prepend=-1))
    person = (np.cumsum(sample.is_main) - 1)[wording.tokens.row[used[starts]] // 3]
    strength, people = np.maximum.reduceat(strength, starts), int(sample.is_main.sum())
    weight = np.zeros(people)
    for factor in _WEIGHTS:
        best = highest(person, strength, people)
        weight += factor * best
        is_best = np.flatnonzero(strength == best[person])
        strength[is_best[np.diff(person[is_best], prepend=-1) != 0]] = 0
    said = sample.texts.filter(sample.is_main).filter(weight > 0)
    is_personal = said.select(pl.any_horizontal(pl.col("title", "description").str.contains(IS_PERSONAL)))
    weight[weight > 0] *= np.where(is_personal.to_series(), _PERSONAL_WEIGHT, 1)

    event, credit = sample.event[sample.is_main], sample.excerpts["credit"][sample.is_main]
    mean = np.bincount(event, credit * weight) / np.maximum(np.bincount(event, credit), 1e-9)
    share = np.maximum(mean - _CHANCE_SHARE, 0) / (1 - _CHANCE_SHARE)
    # Where posts count as people, one account's live chat must not pass for a crowd.
    share *= np.where(counts.by_post & ~counts.is_personal, np.minimum(2 * (1 - sample.main_share), 1), 1)
    witnesses = share * np.maximum(counts.witnesses - 1, 0) * (sample.people > 1)
    return witnesses, np.bincount(event, weight > 0)


def _strengths(
    sample: Sample, wording: Wording, words: Words, counts: Counts, used: np.ndarray
) -> np.ndarray:
    event, key, joint = sample.event[wording.tokens.row[used] // 3], words.key[used], wording.joint[used]
    voters = np.bincount(key)[key]
    rise = np.maximum(words.rise[used], counts.dominance[event] * (words.share[used] >= _DEFINING_SHARE))
    needed = np.maximum(np.clip(sample.people - 1, 1, _AGREEING_PEOPLE), _AGREEING_SHARE * sample.people)
    strength = rise * np.minimum((voters - 1) / needed[event], 1)

    later = np.flatnonzero((np.diff(used) == 1) & (joint[1:] != BREAK) & (joint[1:] != GLUED)) + 1
    pair = np.unique(key[later - 1] << 32 | key[later], return_inverse=True)[1]
    later = later[np.bincount(pair)[pair] >= _NAME_SHARE * np.minimum(voters[later - 1], voters[later])]
    strength[later] -= np.minimum(strength[later], strength[later - 1])
    return strength
