"""When and where each event was. A majority decides, so that one wrong clock or geotag moves nothing."""

import numpy as np

from graphevent.core.context import on_sphere
from graphevent.kernels import kernel
from graphevent.summaries.counts import highest
from graphevent.summaries.digest_format import Digests
from graphevent.summaries.digests import UPLOADED
from graphevent.summaries.kinds import MIN_PEOPLE
from graphevent.summaries.samples import Sample
from graphevent.units import EARTH_KM

# A camera's clock is believed within this many hours of the median, plus so many median deviations.
_SLACK_HOURS = 3 * 24.0
_DEVIATIONS = 6.0
_SAME_PLACE_KM = 100.0
_MIN_LOCATED_SHARE = 0.1


def event_times(
    sample: Sample, event_of: np.ndarray, digests: Digests, has_burst: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each event's start and end, in hours since 1970. Without a burst, they cover all its documents."""
    count, excerpts, event = len(has_burst), sample.excerpts, sample.event
    start, end = _extremes(event_of, digests.headers["ends"], count)

    # Each person has one vote, shared among their excerpts, and a little more if they made many documents.
    person = np.cumsum(sample.is_main) - 1
    made = np.bincount(person, excerpts["documents"])[person]
    votes, is_taken = excerpts["clock"] * excerpts["documents"] / made**0.9, excerpts["clock"] != UPLOADED
    by_camera = np.bincount(event, votes * is_taken) > np.bincount(event, votes) / 2
    start = np.where(has_burst & ~by_camera, sample.onset, start)

    # Where times taken are the majority, a late upload must not lengthen the group.
    is_upload = digests.excerpts["clock"] == UPLOADED
    owner = np.repeat(event_of, digests.headers["excerpts"])
    has_uploads = by_camera & (np.bincount(owner, is_upload) > 0)
    taken = _extremes(owner[~is_upload], digests.excerpts["ends"][~is_upload], count)
    start, end = np.where(has_uploads, taken, (start, end))

    moment, starts = np.ascontiguousarray(excerpts["moment"]), sample.offsets[:-1]
    middle = _medians(event, starts, moment, votes * (is_taken | ~by_camera[event]))[event]
    slack = _SLACK_HOURS + _DEVIATIONS * _medians(event, starts, np.abs(moment - middle), votes)[event]
    moments, middle = np.column_stack([moment, excerpts["ends"]]), middle[:, None]
    is_believed = is_taken[:, None] & (np.abs(moments - middle) <= slack[:, None])
    believed = _extremes(event, np.where(is_believed, moments, middle), count)
    start, end = np.where(by_camera & has_burst & (sample.people >= MIN_PEOPLE), believed, (start, end))
    return start, end


def _extremes(event: np.ndarray, moments: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    return -highest(event, -moments.min(axis=1), count, -np.inf), highest(
        event, moments.max(axis=1), count, -np.inf
    )


def _medians(event: np.ndarray, starts: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    order = np.lexsort((values, event))
    # Whole numbers add up exactly, so one event's median does not depend on the events before it.
    whole = np.ceil(weights[order] * 1000).astype(np.int64)
    passed = np.cumsum(whole)
    half = (passed - whole)[starts] + np.add.reduceat(whole, starts) / 2
    return values[order[np.searchsorted(passed, half)]]


def event_points(sample: Sample) -> tuple[np.ndarray, np.ndarray]:
    """Latitude and longitude of each event's most central geotag. NaN where they are rare or scattered."""
    points = sample.excerpts["point"].astype(np.float64).round(5)
    central = _central(sample.offsets, on_sphere(points[:, 0], points[:, 1]))
    latitude, longitude = np.where(central[:, None] >= 0, points[central], np.nan).T
    return latitude, longitude


@kernel
def _central(offsets: np.ndarray, place: np.ndarray) -> np.ndarray:
    central = np.full(len(offsets) - 1, -1)
    for event in range(len(central)):
        least = np.inf
        for one in range(offsets[event], offsets[event + 1]):
            if np.isnan(place[one, 0]):
                continue
            total, located, near = 0.0, 0, 0
            for other in range(offsets[event], offsets[event + 1]):
                chord = 0.0
                for axis in range(3):
                    chord += (place[one, axis] - place[other, axis]) ** 2
                if not np.isnan(chord):
                    km = np.sqrt(chord) * EARTH_KM
                    total, located, near = total + km, located + 1, near + (km <= _SAME_PLACE_KM)
            enough = near >= _MIN_LOCATED_SHARE * (offsets[event + 1] - offsets[event])
            if total < least and 2 * near >= located and enough:
                least, central[event] = total, one
    return central
