"""Term weights from one window.

Everything is counted in *visits*: one author in one stretch of time. An album of 500 photos is one visit, so
it can neither make a term common nor make it burst. A term's weight in a document combines:

- its rarity among visits;
- its *burst*, from 0 to 1: how far its visits near this moment exceed what its overall rate predicts. Stop
  words, landmarks and tags added by apps never burst, in any language;
- its author's *habit*: a term that someone uses on all their visits, such as a camera's name, says little.
"""

import numpy as np

from graphevent.core import tuning
from graphevent.core.context import Context, near, near_share
from graphevent.core.topicality import topicality
from graphevent.kernels import kernel
from graphevent.sparse import Rows, bucket, row_of_entries, row_totals

# The columns of a term's values. Only summaries have HOLDERS: how many documents hold the term.
WEIGHT, BURSTY, HOLDERS = range(3)


def weigh(uses: Rows, vocabulary: int, context: Context) -> Rows:
    """WEIGHT has unit length in each document; BURSTY is WEIGHT times the term's burst."""
    reach, author, visit, visit_moment = context.reach, context.person, context.visit, context.visit_moment
    in_time = np.sort(visit_moment)
    visits_of_author = np.bincount(author[np.unique(visit, return_index=True)[1]])

    document = row_of_entries(uses.offsets)
    visit_rank = np.argsort(np.argsort(visit_moment, kind="stable"))
    by_time = bucket(visit_rank[visit[document]], len(in_time))[1]
    starts, by_term = bucket(uses.keys[by_time], vocabulary)
    entries = by_time[by_term]
    share_near = (near(in_time, visit_moment, reach) - 1) / max(len(in_time) - 1, 1)
    source = document[entries]
    spread, burst, repeats = _term_statistics(
        starts, visit[source], author[source], visit_moment, share_near, reach, len(visits_of_author)
    )

    habit = (repeats - 1) / (visits_of_author[author[source]] - 0.5)
    # The constant keeps a term that every document has, which may be all that a small collection shares.
    rarity = np.log((len(in_time) + 1) / spread) + 0.2
    shared = np.where(np.diff(starts)[uses.keys[entries]] > 1, 1, tuning.UNSHARED_DISCOUNT)
    values = np.empty((len(entries), 2), np.float32)
    values[entries, WEIGHT] = rarity * shared * (1 - tuning.HABIT_DISCOUNT * habit * (1 - burst))
    values[entries, BURSTY] = burst
    use = uses.values[:, 0]
    values[:, WEIGHT] *= np.minimum(use, use**0.4)
    values[:, WEIGHT] /= np.sqrt(row_totals(uses.offsets, values[:, WEIGHT] ** 2))[document]
    vectors = uses._replace(values=values)
    # With dates alone, or one stamp on everything, no reach is short enough for a term to stand out in time.
    if len(in_time) > tuning.MIN_TOPICAL_VISITS and near_share(in_time, 0) > tuning.MAX_NEAR_SHARE:
        topical = tuning.TOPICAL_BURST * topicality(starts, source, visit, vectors)
        values[:, BURSTY] = np.maximum(values[:, BURSTY], topical[uses.keys])
    values[:, BURSTY] *= values[:, WEIGHT]
    return vectors


@kernel
def _term_statistics(
    starts: np.ndarray,
    visit: np.ndarray,
    author: np.ndarray,
    visit_moment: np.ndarray,
    share_near: np.ndarray,
    reach: float,
    authors: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For entries sorted by term, then by time: the term's visits, its burst, and the author's visits."""
    spread, burst, repeats = np.zeros(len(visit)), np.zeros(len(visit)), np.zeros(len(visit))
    moments = np.empty(len(visit_moment))
    by_author = np.zeros(authors)
    for term in range(len(starts) - 1):
        first, last = starts[term], starts[term + 1]
        visits = 0
        for entry in range(first, last):
            if entry == first or visit[entry] != visit[entry - 1]:
                moments[visits] = visit_moment[visit[entry]]
                by_author[author[entry]] += 1
                visits += 1
        low = high = 0
        for entry in range(first, last):
            moment, share = visit_moment[visit[entry]], share_near[visit[entry]]
            while moments[low] < moment - reach:
                low += 1
            while high < visits and moments[high] <= moment + reach:
                high += 1
            seen, expected = high - low - 1, (visits - 1) * share
            excess = seen - expected - np.sqrt(expected * (1 - share))
            burst[entry] = min(1.0, max(0.0, excess / (seen * (1 - share) + 1.5)))
            spread[entry], repeats[entry] = visits, by_author[author[entry]]
        for entry in range(first, last):
            by_author[author[entry]] = 0
    return spread, burst, repeats
