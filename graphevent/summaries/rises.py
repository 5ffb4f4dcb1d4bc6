"""How far each word's use has risen above its own past.

A comparison with the whole window would miss a story that keeps growing, because that story soon makes up
most of its words' uses. Time is cut into slots of equally many posts, and a person counts once in each.
"""

import numpy as np
import polars as pl

from graphevent.core.terms import stored_keys
from graphevent.core.tokens import Tokens
from graphevent.kernels import kernel
from graphevent.sparse import Rows, bucket, strongest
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
    stored = stored_keys(tokens.stem) & ~_LEVELS | (rise * _LEVELS).astype(np.int64)
    used = np.flatnonzero(rise)
    used = used[pl.Series(tokens.row[used] << 32 | stored[used]).is_first_distinct().to_numpy()]
    posts = Rows(
        np.searchsorted(tokens.row[used], np.arange(len(moment) + 1)), stored[used], rise[used, None]
    )
    best = strongest(posts, rise[used] * np.log1p(seen[used]), RISING_WORDS)
    rising = np.zeros((len(moment), RISING_WORDS), np.int64)
    rising[np.arange(RISING_WORDS) < np.diff(best.offsets)[:, None]] = best.keys
    return rising


def stored_rises(rising: np.ndarray, excerpt: np.ndarray, stems: np.ndarray) -> np.ndarray:
    """The rise of each word of some excerpts, from what `rising_words` gave for those excerpts."""
    key, rise = (stored_keys(stems) & ~_LEVELS).astype(np.uint32), np.full(len(stems), _LEVELS + 1, np.uint32)
    for stored in rising.T:
        rise = np.minimum(rise, stored[excerpt] ^ key)
    return (rise & _LEVELS) / _LEVELS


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
