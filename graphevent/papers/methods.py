"""A fitted method of the first paper, and how each kind sets up the single pass."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from graphevent.papers.exact_pass import Assignment, Metric, exact_pass, vectors_of
from graphevent.papers.names import PLACE, TEXTS, TIME
from graphevent.papers.representations import Representation, TextSetting


class Clusterer(NamedTuple):
    """One feature, and the threshold at which it clusters best by itself."""

    feature: str
    setting: TextSetting
    threshold: float


@dataclass(frozen=True)
class Method:
    """Similarity runs from 0 to 1: the weights' sizes add up to 1, and a negative one counts from the top."""

    name: str
    clusterers: tuple[Clusterer, ...]
    weights: tuple[float, ...]
    threshold: float

    @classmethod
    def alone(cls, clusterer: Clusterer) -> "Method":
        return cls(clusterer.feature, (clusterer,), (1.0,), clusterer.threshold)

    def cluster(self, documents: Representation) -> Assignment:
        return self.prepare(documents)(self.threshold)

    def prepare(self, documents: Representation) -> Callable[[float], Assignment]:
        """A function that clusters the documents at any threshold. Threads may share it."""
        pairs = dict(zip(self.clusterers, self.weights, strict=True))
        if self.name == "ENS-PART":
            fields = [_membership(Method.alone(each).cluster(documents).cluster_of) for each in pairs]
            metric = Metric(np.array([*self.weights, 0.0, 0.0]), np.full(len(pairs) + 2, np.nan), False)
        else:
            fields = [documents.text(each.feature, each.setting) for each in pairs if each.feature in TEXTS]
            metric = _metric(pairs, voting=self.name == "ENS-SIM")
        vectors = vectors_of(fields, documents.minutes, documents.places)
        floor = sum(min(weight, 0) for weight in self.weights)

        def run(threshold: float) -> Assignment:
            cluster_of, similarity = exact_pass(vectors, metric, threshold + floor)
            return Assignment(cluster_of, np.clip(similarity - floor, 0, 1))

        return run


def _membership(cluster_of: np.ndarray) -> sparse.csr_array:
    """A document's mean vote from a cluster's members is the share of them that have its label."""
    return sparse.csr_array((np.ones(len(cluster_of)), (np.arange(len(cluster_of)), cluster_of)))


def _metric(weight_of: Mapping[Clusterer, float], *, voting: bool) -> Metric:
    parts = {
        each.feature: (weight, each.threshold if voting else np.nan) for each, weight in weight_of.items()
    }
    order = [*(feature for feature in parts if feature in TEXTS), TIME, PLACE]
    weights, votes = np.array([parts.get(feature, (0.0, np.nan)) for feature in order]).T.copy()
    return Metric(weights, votes, True)
