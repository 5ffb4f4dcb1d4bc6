"""How far each word's use has risen above its own past.

A comparison with the whole window would miss a story that keeps growing, because that story soon makes up
most of its words' uses. Time is cut into slots of equally many posts, and a person counts once in each.
"""

import numpy as np
import polars as pl

from graphevent.core.terms import stored_keys
from graphevent.core.tokens import Tokens
from graphevent.kernels import kernel
from graphevent.sparse import bucket, offer
from graphevent.summaries.digest_format import RISING_WORDS

_SLOTS = 128
_NEAR_SLOTS = (1, 4, 16)  # to either side: for a flash, and for slower stories
# The past is the first third or two thirds of the earlier slots, since later ones may belong to the story.
_PAST_SHARES = (1 / 3, 2 / 3)
_CHANCE_DEVIATIONS = 1.25
# With fewer slots of past, the future stands in. It proves less: the word may have been common all along.
_MIN_PAST_SLOTS = 8
_FUTURE_TRUST = 0.8
MIN_RISE = 0.3
# A word that is used mostly in copies belongs to a template, even where its variants pass for new wording.
_USUAL_CREDIT, _TEMPLATE_WORD = 0.6, 0.2
# A rising word is stored in 32 bits: its rise in the lowest 8, and part of its hash in the rest.
_LEVELS = 255


def rising_words(tokens: Tokens, person: np.ndarray, moment: np.ndarray, credit: np.ndarray) -> np.ndarray:
    """For each post, given in order of time: its most used rising words. Posts with no credit set no rate."""
    slot = np.searchsorted(moment, moment) * _SLOTS // len(moment)
    visits, visit = np.unique(slot << 32 | person, return_inverse=True)
    is_active = np.bincount(visit, credit) > 0
    before = np.append(0, np.cumsum(np.bincount(visits[is_active] >> 32, minlength=_SLOTS)))
    stems = pl.Series(tokens.stem)
    distinct = stems.unique()
    word = stems.replace_strict(distinct, np.arange(len(distinct)), return_dtype=pl.Int64).to_numpy(
        writable=True
    )
    uses = bucket(word, len(distinct))
    rise, seen = _rises(*uses, tokens.row, slot, np.where(credit > 0, visit, -1), before)
    mean_credit = np.bincount(word, credit[tokens.row]) / np.diff(uses[0])
    rise *= (rise >= MIN_RISE) * np.clip(mean_credit / _USUAL_CREDIT, _TEMPLATE_WORD, 1)[word]
    return _strongest(tokens.row, _short_keys(tokens.stem), rise, seen, len(moment))


def stored_rises(rising: np.ndarray, excerpt: np.ndarray, stems: np.ndarray) -> np.ndarray:
    """The rise of each word of some excerpts, from what `rising_words` gave for those excerpts."""
    return _look_up(np.ascontiguousarray(rising), excerpt, _short_keys(stems))


def _short_keys(stems: np.ndarray) -> np.ndarray:
    return stored_keys(stems) & ~_LEVELS


@kernel
def _rises(
    starts: np.ndarray,
    uses: np.ndarray,
    post: np.ndarray,
    slot: np.ndarray,
    visit: np.ndarray,
    visits_before: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """For tokens listed word by word in `uses`: the word's rise at that time, and its users nearby."""
    rise, seen = np.zeros(len(uses), np.float32), np.zeros(len(uses), np.float32)
    users_before, last_word = np.zeros(_SLOTS + 1, np.int64), np.full(len(visit), -1)
    for word in range(len(starts) - 1):
        if starts[word + 1] - starts[word] < 2:
            continue
        users_before[:] = 0
        for use in uses[starts[word] : starts[word + 1]]:
            if visit[post[use]] >= 0 and last_word[visit[post[use]]] != word:
                last_word[visit[post[use]]] = word
                users_before[slot[post[use]] + 1] += 1
        for place in range(_SLOTS):
            users_before[place + 1] += users_before[place]
        now, found = -1, (0.0, 0.0)
        for use in uses[starts[word] : starts[word + 1]]:
            if slot[post[use]] != now:
                now = slot[post[use]]
                found = _rise_at(now, users_before, visits_before)
            rise[use], seen[use] = found
    return rise, seen


@kernel
def _rise_at(now: int, users_before: np.ndarray, visits_before: np.ndarray) -> tuple[float, float]:
    has_past = _PAST_SHARES[1] * now >= _MIN_PAST_SLOTS
    rise = users = 0.0
    for near in _NEAR_SLOTS:
        first, end = max(now - near, 0), min(now + near + 1, _SLOTS)
        users, visits = users_before[end] - users_before[first], visits_before[end] - visits_before[first]
        for share in _PAST_SHARES:
            first, end = (0, int(share * now)) if has_past else (_SLOTS - int(share * (_SLOTS - now)), _SLOTS)
            scale = visits / (visits_before[end] - visits_before[first] + 0.5)
            expected = (users_before[end] - users_before[first] + 0.5) * scale
            chance = _CHANCE_DEVIATIONS * np.sqrt(expected * (1 + scale))
            if users > 1:
                rise = max(rise, 1 - (expected + chance) / (users - 1))
    return rise * (1.0 if has_past else _FUTURE_TRUST), users


@kernel
def _strongest(
    post: np.ndarray, key: np.ndarray, rise: np.ndarray, seen: np.ndarray, count: int
) -> np.ndarray:
    rising, scores = np.zeros((count, RISING_WORDS), np.int64), np.empty(RISING_WORDS)
    held = 0
    for token in range(len(post)):
        if token and post[token] != post[token - 1]:
            held = 0
        if rise[token] > 0:
            stored = key[token] | int(rise[token] * _LEVELS)
            if stored not in rising[post[token]]:
                held = offer(
                    stored, rise[token] * np.log(1.0 + seen[token]), rising[post[token]], scores, held
                )
    return rising


@kernel
def _look_up(rising: np.ndarray, excerpt: np.ndarray, key: np.ndarray) -> np.ndarray:
    rise = np.zeros(len(key))
    for token in range(len(key)):
        for stored in rising[excerpt[token]]:
            if stored & ~_LEVELS == key[token]:
                rise[token] = (stored & _LEVELS) / _LEVELS
    return rise
