"""A paper's method as a model: its file, its training, and what `cluster` and `merge` ask of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from graphevent.core.collection import LinkCounter
from graphevent.core.comment_links import CommentLinks, group_links, index_links
from graphevent.core.merging.candidates import Mapper
from graphevent.core.merging.evidence import EVIDENCE
from graphevent.core.merging.rounds import Merged
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.network import Scorer
from graphevent.core.profiles import Profiles
from graphevent.core.signals import LATEST, Signal, signals_of
from graphevent.core.window import Window
from graphevent.errors import InputError
from graphevent.papers import comment_merger
from graphevent.papers.comment_merger import fit_merger, linked_pairs, merge_once, numbered_pairs
from graphevent.papers.methods import Clusterer, Method
from graphevent.papers.names import FEATURES, METHODS, parse_method
from graphevent.papers.obstacles import NotPossibleError
from graphevent.papers.parts import split
from graphevent.papers.representations import TextSetting, represent
from graphevent.papers.tuning import Tuner
from graphevent.progress import Progress
from graphevent.tables import conform


@dataclass(frozen=True)
class PaperModel:
    method: Method
    # None where the training data had too few comments. Each cluster is then an event.
    merger: Scorer | None
    # The method reads none. They summarise its clusters, for naming and for another model's merger.
    signals: tuple[Signal, ...] = LATEST
    windowed: bool = False

    def to_json(self) -> dict[str, Any]:
        versions = {signal.name: signal.version for signal in self.signals}
        return {**describe(self.method), "signals": versions, "merger": self.merger and self.merger.to_json()}

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "PaperModel":
        """Raises ValueError, KeyError or TypeError unless the content is a whole model."""
        name, features = content["method"], content["features"]
        clusterers = tuple(
            Clusterer(
                each["name"],
                TextSetting(bool(each["stemming"]), bool(each["drop_stop_words"])),
                each["threshold"],
            )
            for each in features
        )
        weights = tuple(each["weight"] for each in features)
        used = [each.feature for each in clusterers]
        if name not in METHODS or not used or used != [feature for feature in FEATURES if feature in used]:
            raise ValueError("it names an unknown method or feature")
        bounded = (content["threshold"], *(each.threshold for each in clusterers), *map(abs, weights))
        if not all(0 <= value <= 1 for value in bounded):
            raise ValueError("a weight or a threshold is out of range")
        merger = content["merger"]
        return cls(
            Method(name, clusterers, weights, content["threshold"]),
            None if merger is None else Scorer.from_json(merger, comment_merger.FEATURES),
            signals_of(content.get("signals", {})),
        )

    def cluster(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        return self.method.cluster(represent(window.documents)[window.borrowed :])

    def merge(
        self, ids: pl.Series, profiles: Profiles, links: CommentLinks, settings: MergeSettings, **state: Any
    ) -> Merged:
        """One round, as published. `state` may hold `merge_clusters`'s `oldest`, `fresh` and `frozen`."""
        oldest = state.get("oldest", np.arange(len(ids)))
        if self.merger is None:
            return Merged(oldest, pl.DataFrame(schema=EVIDENCE))
        leaders, group_of = np.unique(oldest, return_inverse=True)
        linked = linked_pairs(group_links(index_links(links, ids), group_of, len(leaders)))
        fresh = np.bincount(group_of, state.get("fresh")) > 0
        frozen = np.bincount(group_of, state.get("frozen", np.zeros(len(ids)))) > 0
        linked = linked.only(fresh[linked.pairs].any(axis=1) & ~frozen[linked.pairs].any(axis=1))
        probability = linked.probability(self.merger)
        theta = self.merger.threshold if settings.theta is None else settings.theta
        founder, reason = merge_once(linked, probability, settings.strategy, theta)
        joined = np.flatnonzero(reason >= 0)
        pair, names = reason[joined], ids.gather(leaders)
        evidence = pl.DataFrame(
            {
                "cluster": names.gather(joined),
                "partner": names.gather(linked.pairs[pair].sum(axis=1) - joined),
                "probability": probability[pair],
                "round": np.ones(len(pair)),
                "comments": linked.total[pair],
                "mutual": linked.mutual[pair],
            }
        )
        return Merged(leaders[founder[group_of]], conform(evidence, EVIDENCE))


def describe(method: Method) -> dict[str, Any]:
    features = [
        {"name": each.feature, **each.setting._asdict(), "threshold": each.threshold, "weight": weight}
        for each, weight in zip(method.clusterers, method.weights, strict=True)
    ]
    return {"method": method.name, "threshold": method.threshold, "features": features}


def train_paper_model(
    name: str,
    mapper: Mapper,
    documents: pl.DataFrame,
    comments: pl.DataFrame,
    count_links: LinkCounter,
    progress: Progress,
) -> dict[str, Any]:
    """The earlier half of the labelled documents is the training set; the later is the validation set."""
    name, sampling = parse_method(name)
    training, validation = split(documents, comments, 2, "The graph")
    try:
        with progress.step(f"Training {name}"):
            method = Tuner(training, validation, mapper).fit(name, sampling)
    except NotPossibleError as error:
        raise InputError(f"{name} cannot be trained: {error}. Choose another --method.") from error
    found = cluster_of = method.cluster(validation.representation).cluster_of
    with progress.step("Training the merge classifier"):
        linked = numbered_pairs(validation.links(cluster_of, count_links), cluster_of)
        try:
            merger = fit_merger(linked, cluster_of, validation.events)
            found = merge_once(linked, linked.probability(merger), "fcfs-theta", merger.threshold)[0][
                cluster_of
            ]
        except NotPossibleError as error:
            merger = None
            progress.note(f"This model will merge nothing: {error}.")
    return PaperModel(method, merger).to_json() | {
        "training": {"scores": {"tuning": validation.score(found)._asdict()}}
    }
