"""Training as in section 7.1: settings and classifiers from the training set, the rest from validation."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from graphevent.core.merging.candidates import Mapper
from graphevent.measures import score
from graphevent.papers.classifiers import learn_weights
from graphevent.papers.exact_pass import Assignment
from graphevent.papers.methods import Clusterer, Method
from graphevent.papers.names import CLASSIFIERS, FEATURES, PLACE, SAMPLINGS, TEXTS, TIME
from graphevent.papers.obstacles import NotPossibleError
from graphevent.papers.parts import Part, objective
from graphevent.papers.proximity import ANTIPODES_METRES, YEAR_MINUTES, from_log_scale
from graphevent.papers.representations import TEXT_SETTINGS

# Threshold searches cluster this many documents from the start of their set.
SEARCH_DOCUMENTS = 30_000
STEPS = tuple(step / 20 for step in range(21))
# A classifier's useful range can be narrower than one step, so its search closes in on the best.
_FINER_STEPS = (0.01, 0.002)
_LOG_SCALES = {TIME: YEAR_MINUTES, PLACE: ANTIPODES_METRES}
_LACKING = {"Title": "a title", "Description": "a description", "Tags": "a tag", PLACE: "a place"}


class Tuner:
    """Fits the methods, and shares the work that they have in common. `mapper` is `map` or an executor's."""

    def __init__(self, training: Part, validation: Part, mapper: Mapper = map) -> None:
        self.training, self.validation, self._map = training, validation, mapper
        self._clusterers: dict[str, Clusterer] = {}

    def fit(self, name: str, sampling: str = SAMPLINGS[0]) -> Method:
        if name in FEATURES:
            return Method.alone(self.clusterer(name))
        training = self.training.representation
        clusterers = tuple(self.clusterer(feature) for feature in FEATURES if training.has(feature))
        if name in CLASSIFIERS:
            weights = learn_weights(name, sampling, training, self.training.events, clusterers)
        else:
            qualities = np.array([self._qualities[each.feature] for each in clusterers])
            weights = tuple((qualities / qualities.sum()).tolist())
        method = Method(name, clusterers, weights, 0.0)
        run = method.prepare(self.validation.representation[:SEARCH_DOCUMENTS])
        tried = self._try(run, self.validation, STEPS)
        for step in _FINER_STEPS if name in CLASSIFIERS else ():
            nearby = (round(_best(tried) + step * away, 3) for away in range(-4, 5))
            tried |= self._try(
                run, self.validation, (at for at in nearby if 0 <= at <= 1 and at not in tried)
            )
        return replace(method, threshold=_best(tried))

    def clusterer(self, feature: str) -> Clusterer:
        """The feature's best text setting and threshold on the training set."""
        if feature not in self._clusterers:
            if not self.training.representation.has(feature):
                raise NotPossibleError(f"no document of the training set has {_LACKING[feature]}")
            steps = (
                [from_log_scale(at, _LOG_SCALES[feature]) for at in STEPS] if feature not in TEXTS else STEPS
            )
            prefix, found = self.training.representation[:SEARCH_DOCUMENTS], {}
            for setting in TEXT_SETTINGS if feature in TEXTS else TEXT_SETTINGS[:1]:
                run = Method.alone(Clusterer(feature, setting, 0.0)).prepare(prefix)
                tried = self._try(run, self.training, steps)
                found[Clusterer(feature, setting, _best(tried))] = max(tried.values())
            self._clusterers[feature] = max(found, key=found.__getitem__)
        return self._clusterers[feature]

    @cached_property
    def _qualities(self) -> dict[str, float]:
        """Of each tuned clusterer on the whole validation set."""
        documents, events = self.validation.representation, self.validation.events

        def validate(clusterer: Clusterer) -> float:
            return objective(score(events, Method.alone(clusterer).cluster(documents).cluster_of))

        return dict(zip(self._clusterers, self._map(validate, self._clusterers.values()), strict=True))

    def _try(
        self, run: Callable[[float], Assignment], part: Part, thresholds: Iterable[float]
    ) -> dict[float, float]:
        events = part.events[:SEARCH_DOCUMENTS]
        return dict(self._map(lambda at: (at, objective(score(events, run(at).cluster_of))), thresholds))


def _best(tried: dict[float, float]) -> float:
    """The best threshold, and the middle one where several are as good."""
    most = max(tried.values())
    tied = sorted(threshold for threshold, found in tried.items() if found == most)
    return tied[len(tied) // 2]
