"""A crude model, written by rule, whose clusters and merges give training its first examples."""

import numpy as np

from graphevent.core import similarity
from graphevent.core.merging import pair_features
from graphevent.core.model import Model, Scorer
from graphevent.core.network import network_of


def _linear(features: tuple[str, ...], bias: float, **weights: float) -> Scorer:
    layer = np.array([[*(weights.get(name, 0.0) for name in features), bias]])
    return Scorer(features, network_of([layer], np.zeros(len(features))), 0.5)


STARTER = Model(
    similarity=_linear(similarity.FEATURES, -3.5, cosine=8, same_author=2.5, gap_to_interval=-0.5),
    merger=_linear(pair_features.FEATURES, -8, cosine=8, bursty_cosine=6, interval_gap=-0.5),
)
