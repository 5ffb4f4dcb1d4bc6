"""Stories: events of one affair, found from the words that most of their documents hold."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import polars as pl

from graphevent.core.levels.linkage import Items, link, unit_length
from graphevent.core.profiles import Profiles
from graphevent.core.signals.base import Listed, as_listed, as_rows, keyed_entry
from graphevent.core.stop_words import listed_words
from graphevent.core.terms import stored_keys
from graphevent.core.tokens import tokenize
from graphevent.core.weights import BURSTY, HOLDERS, WEIGHT
from graphevent.sparse import Rows, gather, offsets_of, row_of_entries, strongest, with_dense_keys

_TERMS = 24
_ENTRY = keyed_entry(1)  # as an Event stores it
# An affair's name is in all its posts, so it has little weight or burst. Its spread counts far more.
_SPREAD_POWER, _WEIGHT_POWER, _CALM = 1.2, 0.3, 2
_COMMON_WORD = 0.2
_NEWS_BY_RISE = (0.15, 0.65), (0.3, 1.0)
_CUT = 0.09
_FADE_HOURS = 30 * 24
# Events may share one word by chance, so their best word counts only so much towards the support needed.
_BEST_WORD, _SUPPORT = 0.25, 0.16
# So may a few, and then each pair must be this alike with half of that word. Less will do for more events.
_FEW_EVENTS, _ALIKE = 5, 0.12


def event_terms(
    event_of: np.ndarray, profiles: Profiles, wanted: np.ndarray, of_posts: np.ndarray, rises: pl.DataFrame
) -> list[bytes | None]:
    """The strongest terms of each `wanted` event, packed. `event_of` has the event of each profile.

    `rises` says how far a `term` of an `event` of posts had a `rise` above its own past.
    """
    terms, cluster = profiles.terms, row_of_entries(profiles.terms.offsets)
    used = np.flatnonzero(wanted[event_of[cluster]])
    hashes, keys = np.unique(terms.keys[used], return_inverse=True)
    # One person's large album must not speak for a crowd.
    documents, authors = profiles.facts["documents"], profiles.facts["authors"]
    damping = np.sqrt(np.where(authors > 0, authors / documents, 1))[cluster[used], None]
    summed = gather(event_of[cluster[used]], keys, terms.values[used] * damping, len(wanted))
    weight, bursty, holders = (summed.values[:, column] for column in (WEIGHT, BURSTY, HOLDERS))
    strength = holders**_SPREAD_POWER * (weight / holders) ** _WEIGHT_POWER * (_CALM + bursty / weight)
    strength *= np.where(np.isin(hashes, _common_words()), _COMMON_WORD, 1)[summed.keys]
    best = unit_length(strongest(summed._replace(values=strength[:, None]), strength, _TERMS))
    # A word that is always there, such as a president's name or a channel's footer, proves little.
    held = pl.DataFrame({"event": (event := row_of_entries(best.offsets)), "term": hashes[best.keys]})
    rise = held.join(rises.unique(held.columns), held.columns, "left", maintain_order="left")["rise"]
    news = np.where(of_posts[event], np.interp(rise.fill_null(0).to_numpy(), *_NEWS_BY_RISE), 1)
    offsets, entries = as_listed(Rows(best.offsets, hashes[best.keys], best.values * news[:, None]))
    packed: list[bytes | None] = [None] * len(wanted)
    for place in np.flatnonzero(np.diff(offsets)).tolist():
        packed[place] = entries[offsets[place] : offsets[place + 1]].tobytes()
    return packed


@cache
def _common_words() -> np.ndarray:
    """Stop words, small numbers and years."""
    numbers = tokenize(pl.Series([*range(101), *range(1990, 2050)]).cast(pl.String))[0].stem
    return stored_keys(np.concatenate([listed_words(), numbers]))


def _unpack(packed: Sequence[bytes]) -> Rows:
    lengths = np.fromiter(map(len, packed), np.int64, len(packed)) // _ENTRY.itemsize
    return with_dense_keys(as_rows(Listed(offsets_of(lengths), np.frombuffer(b"".join(packed), _ENTRY))))


def find_stories(terms: Sequence[bytes], start_hours: np.ndarray) -> np.ndarray:
    """A label for each event's story, or -1."""
    vectors, nowhere = _unpack(terms), np.full((len(terms), 3), np.nan)
    group = link(Items(np.zeros(len(terms), np.int64), vectors, start_hours / _FADE_HOURS, nowhere), _CUT)
    size, weight = np.bincount(group), vectors.values[:, 0]
    sums = gather(
        group[row_of_entries(vectors.offsets)], vectors.keys, np.column_stack([weight, weight**2]), len(size)
    )
    # What each term adds to an event's products with all the others of its group, on average.
    story = row_of_entries(sums.offsets)
    shared, best = (sums.values[:, 0] ** 2 - sums.values[:, 1]) / size[story], np.zeros(len(size))
    np.maximum.at(best, story, shared)
    total = np.bincount(story, shared, len(size))
    is_alike = (total - best / 2) * np.maximum(size / _FEW_EVENTS, 1) >= _ALIKE * (size - 1)
    is_story = is_alike & (total - (1 - _BEST_WORD) * best >= _SUPPORT)
    return np.where(is_story[group], group, -1)
