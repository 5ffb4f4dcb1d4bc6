"""Time and place similarity, from section 3 of the first paper."""

import numpy as np

from graphevent.kernels import kernel
from graphevent.units import EARTH_KM

YEAR_MINUTES = 365 * 24 * 60
ANTIPODES_METRES = np.pi * EARTH_KM * 1000


@kernel
def time_proximity(minutes_apart: float) -> float:
    return max(0.0, 1 - abs(minutes_apart) / YEAR_MINUTES)


@kernel
def place_proximity(squared_chord: float) -> float:
    """One less the Haversine distance, as a share of the longest there is. NaN, for no place, scores 0."""
    if np.isnan(squared_chord):
        return 0.0
    return 1 - np.arcsin(min(1.0, np.sqrt(squared_chord) / 2)) * (2 / np.pi)


def from_log_scale(scaled: float, longest: float) -> float:
    """The proximity that scores `scaled` on the scale 1 - log(1 + gap) / log(1 + longest)."""
    return max(0.0, float(1 - np.expm1((1 - scaled) * np.log1p(longest)) / longest))
