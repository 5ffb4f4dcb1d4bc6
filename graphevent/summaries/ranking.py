"""Each event's kind and score.

The evidence for an event is the number of people who, within two weeks, used the same word or tag, times how
far that word stood out from its usual rate. Size alone would put albums and landmarks first.
"""

import numpy as np
import polars as pl

from graphevent.sparse import row_of_entries
from graphevent.summaries import kinds
from graphevent.summaries.extents import PEAK_HOURS, Times
from graphevent.summaries.phrases import Phrases
from graphevent.summaries.samples import Sample

MIN_PEOPLE = 3
_MIN_BURST = 0.3
_MIN_PEAK_SHARE = 0.4
_ALBUM_SHARE = 0.8
_CROWD = 6
_SMALL_COLLECTION = 1000


def rank_events(
    sample: Sample,
    phrases: Phrases,
    times: Times,
    people: np.ndarray,
    documents: np.ndarray,
    population: np.ndarray,
) -> pl.DataFrame:
    """`population` is how many voices were in the window that each event came from."""
    # A small collection that is mostly one group has no usual rate for that group's words to stand out from.
    dominance = np.minimum(people / population, 1) * (population <= _SMALL_COLLECTION)
    uses, event = phrases.uses, row_of_entries(phrases.offsets)
    burst = np.maximum(uses.burst, np.where(dominance >= 0.5, dominance, 0)[event])
    signal = (uses.at_peak - 1) * burst * (burst >= _MIN_BURST) * (sample.voices > 1)[event]
    signal = np.maximum(signal, 0)
    count = len(people)
    evidence, witnessed = np.zeros(count), np.zeros(count)
    np.maximum.at(evidence, event, signal)
    np.maximum.at(witnessed, event, signal * (uses.at_peak >= MIN_PEOPLE))
    scale = np.maximum(people - 1, 0) / np.maximum(sample.voices - 1, 1)
    peak_share = np.bincount(sample.event, sample.leads & times.in_peak) / sample.voices

    is_event = (witnessed * scale >= 1) & (peak_share >= _MIN_PEAK_SHARE)
    is_album = (documents > 1) & (people < _CROWD) & (sample.main_share >= _ALBUM_SHARE)
    is_topic = (people >= MIN_PEOPLE) & (
        (times.end - times.start > PEAK_HOURS) | (peak_share < 1) | (people >= _CROWD)
    )
    kind = np.select([is_event, is_album, is_topic], [kinds.EVENT, kinds.ALBUM, kinds.TOPIC], kinds.MINOR)
    # Below 1: first what was nearly an event, then by people, and last the albums and lone documents by size.
    doubtful = ~is_album * (evidence * scale * peak_share**2 + 0.05 * np.log(people)) + 0.002 * np.log(
        documents
    )
    score = np.where(is_event, 1 + witnessed * scale, doubtful / (1 + doubtful))
    return pl.DataFrame({"kind": kind, "score": score.round(4)})
