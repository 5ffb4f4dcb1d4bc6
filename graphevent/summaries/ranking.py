"""Each event's kind and score.

The evidence for an event is the number of people who, within two weeks, used the same word or tag, times how
far that word stood out from its usual rate. Size alone would put albums and landmarks first.
"""

import numpy as np
import polars as pl

from graphevent.sparse import row_of_entries
from graphevent.summaries import kinds
from graphevent.summaries.extents import Times
from graphevent.summaries.phrases import Phrases
from graphevent.summaries.samples import Sample

MIN_PEOPLE = 3
_MIN_BURST = 0.3
_MIN_PEAK_SHARE = 0.4
_ALBUM_SHARE = 0.8


def rank_events(
    sample: Sample, phrases: Phrases, times: Times, people: np.ndarray, documents: np.ndarray
) -> pl.DataFrame:
    uses, event = phrases.uses, row_of_entries(phrases.offsets)
    signal = (uses.at_peak - 1) * uses.burst * (uses.burst >= _MIN_BURST) * (sample.voices > 1)[event]
    signal = np.maximum(signal, 0)
    count = len(people)
    evidence, witnessed = np.zeros(count), np.zeros(count)
    np.maximum.at(evidence, event, signal)
    np.maximum.at(witnessed, event, signal * (uses.at_peak >= MIN_PEOPLE))
    scale = np.maximum(people - 1, 0) / np.maximum(sample.voices - 1, 1)
    peak_share = np.bincount(sample.event, sample.leads & times.in_peak) / sample.voices

    is_event = (witnessed > 0) & (peak_share >= _MIN_PEAK_SHARE)
    is_album = (documents > 1) & (people < MIN_PEOPLE) & (sample.main_share >= _ALBUM_SHARE)
    kind = np.select(
        [is_event, is_album, people >= MIN_PEOPLE], [kinds.EVENT, kinds.ALBUM, kinds.TOPIC], kinds.MINOR
    )
    doubtful = evidence * scale * peak_share**2 + 0.02 * np.log1p(people) + 0.002 * np.log(documents)
    score = np.where(is_event, 1 + witnessed * scale, doubtful / (1 + doubtful))
    return pl.DataFrame({"kind": kind, "score": score.round(4)})
