"""Each event's kind and score. Size alone would put albums, landmarks and spam first."""

import numpy as np
import polars as pl

from graphevent.summaries import kinds
from graphevent.summaries.counts import Counts
from graphevent.summaries.evidence import in_photos, in_posts
from graphevent.summaries.kinds import MIN_PEOPLE
from graphevent.summaries.phrases import Phrases, Words
from graphevent.summaries.samples import PEAK_HOURS, Sample
from graphevent.summaries.wording import Wording

_MIN_PEAK_SHARE = 0.4
_ALBUM_SHARE = 0.8
_CROWD = 6
_MIN_OUTING_PHOTOS = 5


def rank_events(
    sample: Sample, wording: Wording, words: Words, phrases: Phrases, counts: Counts
) -> pl.DataFrame:
    nearly, people = np.where(
        sample.of_posts, in_posts(sample, wording, words, counts), in_photos(sample, wording, phrases, counts)
    )
    evidence = nearly * (people >= MIN_PEOPLE)
    peak_share = np.bincount(sample.event, sample.is_main & sample.in_peak) / sample.people
    is_confirmed = (counts.people >= MIN_PEOPLE) | counts.is_personal
    is_event = (evidence >= 1) & is_confirmed & (sample.of_posts | (peak_share >= _MIN_PEAK_SHARE))

    # Nobody else can confirm one person's outing, and its photos need have no words.
    at_peak = np.bincount(sample.event, sample.excerpts["documents"] * sample.in_peak)
    photos = counts.documents * at_peak / np.bincount(sample.event, sample.excerpts["documents"])
    is_outing = counts.is_personal & ~sample.of_posts & (photos >= _MIN_OUTING_PHOTOS)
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
