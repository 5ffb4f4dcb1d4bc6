"""A crude model, written by rule, whose clusters and merges give training its first examples."""

import numpy as np

from graphevent.core.model import Model
from graphevent.core.network import Scorer, network_of
from graphevent.core.signals import LATEST, pair_features, pass_features


def _linear(features: tuple[str, ...], bias: float, **weights: float) -> Scorer:
    layer = np.array([[*(weights.get(name, 0.0) for name in features), bias]])
    return Scorer(features, network_of([layer], np.zeros(len(features))), 0.5)


STARTER = Model(
    LATEST,
    similarity=_linear(pass_features(LATEST), -3.5, cosine=8, same_author=2.5, gap_to_interval=-0.5),
    merger=_linear(pair_features(LATEST), -8, cosine=8, bursty_cosine=6, interval_gap=-0.5),
)
