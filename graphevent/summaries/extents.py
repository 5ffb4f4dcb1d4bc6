"""When and where each event was, by the majority of its voices: one wrong clock or geotag moves nothing."""

from typing import NamedTuple

import numpy as np

from graphevent.core.context import on_sphere
from graphevent.kernels import kernel
from graphevent.summaries.digests import MAX_VOICES, UPLOADED
from graphevent.summaries.samples import Sample
from graphevent.units import EARTH_KM

PEAK_HOURS = 14 * 24.0
# A moment is believed within this many hours of the median, plus so many median deviations.
_SLACK_HOURS = 3 * 24.0
_DEVIATIONS = 6.0
_TALK_LINGERS = 2.0  # posts, unlike photos, go on this many times longer afterwards
_SAME_PLACE_KM = 100.0
_MIN_LOCATED_SHARE = 0.1


class Times(NamedTuple):
    """In hours since 1970."""

    start: np.ndarray
    end: np.ndarray
    in_peak: np.ndarray  # for each excerpt, whether it lies in its event's busiest two weeks


def event_times(sample: Sample, event_of: np.ndarray, cluster_ends: np.ndarray) -> Times:
    excerpts, event, starts = sample.excerpts, sample.event, sample.offsets[:-1]
    moment = np.ascontiguousarray(excerpts["moment"])
    # Each voice has one say, shared among its excerpts, and a little more if it made many documents.
    speaker = np.cumsum(sample.leads) - 1
    made = np.bincount(speaker, excerpts["documents"])[speaker]
    say = excerpts["clock"] * excerpts["documents"] / made**0.9
    middle = _medians(event, starts, moment, say)
    slack = _SLACK_HOURS + _DEVIATIONS * _medians(event, starts, np.abs(moment - middle[event]), say)

    # Where times taken are the majority, a late upload must not lengthen the event.
    taken = excerpts["clock"] != UPLOADED
    by_camera = np.bincount(event, say * taken) > np.bincount(event, say) / 2
    counted = taken | ~by_camera[event]
    # Clusters' own ends add the voices that a full sample left out.
    crowded = ((sample.voices == MAX_VOICES) & ~by_camera)[event_of]
    owner = np.concatenate([np.repeat(event[counted], 3), np.repeat(event_of[crowded], 2)])
    moments = np.concatenate(
        [np.column_stack([moment, excerpts["ends"]])[counted].ravel(), cluster_ends[crowded].ravel()]
    )
    lag = (moments - middle[owner]) / slack[owner]
    believed = (lag >= -1) & (lag <= np.where(by_camera, 1, _TALK_LINGERS)[owner])
    start, end = middle.copy(), middle.copy()
    np.minimum.at(start, owner[believed], moments[believed])
    np.maximum.at(end, owner[believed], moments[believed])
    return Times(start, end, _in_peak(sample.offsets, moment, sample.leads))


def _medians(event: np.ndarray, starts: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    order = np.lexsort((values, event))
    # Whole numbers add up exactly, so one event's median does not depend on the events before it.
    whole = np.ceil(weights[order] * 1000).astype(np.int64)
    passed = np.cumsum(whole)
    half = (passed - whole)[starts] + np.add.reduceat(whole, starts) / 2
    return values[order[np.searchsorted(passed, half)]]


@kernel
def _in_peak(offsets: np.ndarray, moment: np.ndarray, leads: np.ndarray) -> np.ndarray:
    inside = np.zeros(len(moment), np.bool_)
    for event in range(len(offsets) - 1):
        most, opening = -1, 0.0
        for first in range(offsets[event], offsets[event + 1]):
            voices = 0
            for other in range(offsets[event], offsets[event + 1]):
                voices += leads[other] and 0 <= moment[other] - moment[first] <= PEAK_HOURS
            if voices > most:
                most, opening = voices, moment[first]
        for other in range(offsets[event], offsets[event + 1]):
            inside[other] = 0 <= moment[other] - opening <= PEAK_HOURS
    return inside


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
