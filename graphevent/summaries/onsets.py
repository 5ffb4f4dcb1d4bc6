"""When a burst of posts starts, which may be hours or days after the group's first stray post."""

import numpy as np

from graphevent.kernels import kernel
from graphevent.sparse import offsets_of
from graphevent.summaries.digest_format import Digests

# Posts are a lead-in if they came this many times more slowly than those that follow. The more they are
# beyond the usual share of the group, the greater the step must be.
_MIN_SPEED_UP = 6.0
_USUAL_LEAD_SHARE, _MAX_LEAD_SHARE = 0.15, 0.45
_BODY_SHARE = 0.6  # the rest is the tail, which would hide the burst's rate
_MIN_LOG_LIKELIHOOD = 3.0
# News starts with a trickle. A post stays in the burst if the next came within so many of the burst's mean
# gaps, or within the hour and much sooner than posts of the lead-in did.
_TRICKLE_GAPS, _TRICKLE_HOURS, _LEAD_GAPS = 3.0, 1.0, 0.3
_BLUR_HOURS = 0.2  # keeps a rate finite where posts share a time


def burst_starts(event_of: np.ndarray, digests: Digests) -> np.ndarray:
    """From when each sampled person first posted, and each cluster's own first post and onset."""
    headers = digests.headers
    stands_for = np.maximum(headers["people"] / headers["excerpts"], 1)
    event = np.concatenate([np.repeat(event_of, headers["excerpts"]), event_of, event_of])
    moments = np.concatenate([digests.excerpts["ends"][:, 0], headers["ends"][:, 0], headers["onset"]])
    weights = np.concatenate([np.repeat(stands_for, headers["excerpts"]), np.zeros(2 * len(event_of))])
    order = np.lexsort((moments, event))
    start = onsets(offsets_of(np.bincount(event)), moments[order], weights[order])
    # The sample of a large cluster misses most first reports, which its own onset saw.
    saw_more = (stands_for > 1) & (headers["onset"] > start[event_of] - _TRICKLE_HOURS)
    np.minimum.at(start, event_of[saw_more], headers["onset"][saw_more])
    return start


@kernel
def onsets(offsets: np.ndarray, moments: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each run of sorted moments: the likeliest step up in a Poisson rate, or else the first moment."""
    found = np.empty(len(offsets) - 1)
    for group in range(len(found)):
        first = middle = offsets[group]
        total, body = weights[first : offsets[group + 1]].sum(), weights[first]
        while body < _BODY_SHARE * total:
            middle += 1
            body += weights[middle]
        best, most, gap, lead = first, _MIN_LOG_LIKELIHOOD, 0.0, 0.0
        for step in range(first + 1, middle):
            lead += weights[step - 1]
            if lead > max(_MAX_LEAD_SHARE * total, 1):
                break
            early = max(lead, 1.0)
            slow = early / (moments[step] - moments[first] + _BLUR_HOURS)
            fast = (body - lead) / (moments[middle] - moments[step] + _BLUR_HOURS)
            even = (body - lead + early) / (moments[middle] - moments[first] + 2 * _BLUR_HOURS)
            gain = early * np.log(slow / even) + (body - lead) * np.log(fast / even)
            needed = _MIN_SPEED_UP * max(1.0, lead / total / _USUAL_LEAD_SHARE)
            if fast >= needed * slow and gain > most:
                best, most = step, gain
                gap = max(_TRICKLE_GAPS / fast, min(_TRICKLE_HOURS, _LEAD_GAPS / slow))
        while best > first and moments[best] - moments[best - 1] <= gap:
            best -= 1
        found[group] = moments[best]
    return found
