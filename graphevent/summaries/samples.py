"""Each event's sample: its clusters' digests merged, and cut back to the size of one."""

from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.sparse import offsets_of
from graphevent.summaries.digest_format import FIELDS, ONLY_COPIED, SEPARATOR, Digests
from graphevent.summaries.digests import FEW_EXCERPTS, MAX_PEOPLE, MAX_POSTERS
from graphevent.summaries.kinds import MIN_PEOPLE
from graphevent.summaries.onsets import burst_starts

PEAK_HOURS = 14 * 24.0
# So many are added where the digests hold so many times more people than the sample.
_FIRST_REPORTS, _LARGE = 24, 3


class Sample(NamedTuple):
    """Excerpts in order of event, then of person.

    A fair sample of a large event has few of the first reports, which say what happened. So these are added
    to the last person's excerpts, and stand for no documents.
    """

    offsets: np.ndarray  # where each event's excerpts start
    event: np.ndarray
    excerpts: np.ndarray  # EXCERPT
    is_main: np.ndarray  # true for the excerpt of each person that stands for most documents
    in_peak: np.ndarray  # whether it lies in its event's busiest two weeks
    texts: pl.DataFrame  # FIELDS
    # The rest are for each event.
    people: np.ndarray
    of_posts: np.ndarray  # as against photos
    onset: np.ndarray  # when its burst starts
    main_share: np.ndarray  # the share of the sampled documents that the busiest author made

    @property
    def is_voter(self) -> np.ndarray:
        """People vote on an event's words. Where there is one person, each of their excerpts does."""
        return self.is_main | (self.people == 1)[self.event]

    def ranks(self, *keys: np.ndarray) -> np.ndarray:
        """Each excerpt's place in its event, from 0, sorted as by `np.lexsort`."""
        ranks = np.empty(len(self.event), np.int64)
        ranks[np.lexsort((*keys, self.event))] = np.arange(len(ranks)) - self.offsets[self.event]
        return ranks


def sample_events(event_of: np.ndarray, digests: Digests) -> Sample:
    excerpts = digests.excerpts
    event = np.repeat(event_of.astype(np.int64), digests.headers["excerpts"])
    columns = {name: np.ascontiguousarray(excerpts[name]) for name in ("person", "documents", "moment")}
    order = (
        pl.DataFrame({"event": event, **columns})
        .with_row_index()
        .sort(
            "event", "person", "documents", "moment", "index", descending=[False, False, True, False, False]
        )
    )["index"].to_numpy()
    event, hashes = event[order], columns["person"][order]

    is_main = np.diff(event << 32 | hashes, prepend=-1) != 0
    person = np.cumsum(is_main) - 1
    everyone, writers = np.bincount(event, is_main), np.bincount(event, is_main & (hashes < ONLY_COPIED))
    first_person = offsets_of(everyone)[:-1]
    of_posts = (
        np.bincount(event_of, np.where(digests.headers["of_posts"], 1, -1) * digests.headers["people"]) > 0
    )
    limit = np.where(of_posts, MAX_POSTERS, MAX_PEOPLE)
    # Copies must not outvote people who wrote for themselves.
    people = np.minimum(np.where(writers >= MIN_PEOPLE, writers, everyone), limit).astype(np.int64)
    turn = np.arange(len(event)) - np.flatnonzero(is_main)[person]
    within = person - first_person[event] < people[event]
    kept = within & (turn < np.maximum(1, 2 * FEW_EXCERPTS // people)[event])

    onset, moment = burst_starts(event_of, digests), columns["moment"][order]
    others = np.flatnonzero(
        ~within & is_main & (hashes < ONLY_COPIED) & of_posts[event] & (moment >= onset[event])
    )
    others = others[everyone[event[others]] >= _LARGE * MAX_POSTERS]
    others = others[np.lexsort((moment[others], event[others]))]
    kept[others[np.arange(len(others)) - np.searchsorted(event[others], event[others]) < _FIRST_REPORTS]] = (
        True
    )
    is_main &= within

    offsets, chosen = offsets_of(np.bincount(event[kept])), order[kept]
    sampled = excerpts[chosen]
    sampled["documents"] *= within[kept]
    authors = event[within] << 32 | excerpts["author"][order[within]]
    return Sample(
        offsets,
        event[kept],
        sampled,
        is_main[kept],
        _in_peak(event[kept], columns["moment"][chosen], is_main[kept]),
        _texts(digests, chosen),
        people,
        of_posts,
        onset,
        _main_share(authors, columns["documents"][order[within]]),
    )


def _main_share(authors: np.ndarray, documents: np.ndarray) -> np.ndarray:
    pairs, pair = np.unique(authors, return_inverse=True)
    made, starts = np.bincount(pair, documents), offsets_of(np.bincount(pairs >> 32))[:-1]
    return np.maximum.reduceat(made, starts) / np.add.reduceat(made, starts)


def _texts(digests: Digests, chosen: np.ndarray) -> pl.DataFrame:
    cuts = offsets_of(digests.excerpts["bytes"])
    spans = zip(cuts[chosen].tolist(), cuts[chosen + 1].tolist(), strict=True)
    texts = pl.Series([digests.text[start:end] for start, end in spans], dtype=pl.Binary).cast(pl.String)
    return texts.str.splitn(SEPARATOR, len(FIELDS)).struct.rename_fields(FIELDS).struct.unnest()


def _in_peak(event: np.ndarray, moment: np.ndarray, is_main: np.ndarray) -> np.ndarray:
    minute = (event << 34) + np.round(moment * 60).astype(np.int64)
    voted, length = np.sort(minute[is_main]), int(PEAK_HOURS * 60)
    people = np.searchsorted(voted, minute + length, "right") - np.searchsorted(voted, minute)
    best = np.lexsort((-people, event))[offsets_of(np.bincount(event))[:-1]]
    since = minute - minute[best][event]
    return (since >= 0) & (since <= length)
