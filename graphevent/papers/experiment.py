"""Both papers' experiments on one labelled collection, with our default beside them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from graphevent.core.collection import LinkCounter, cluster_collection, merge_collection
from graphevent.core.merging.candidates import Mapper
from graphevent.core.model import load_model
from graphevent.core.window import Window
from graphevent.measures import Scores
from graphevent.papers.comment_merger import (
    FALSE_MERGE_COST,
    LinkedPairs,
    count_mistakes,
    fit_merger,
    merge_once,
    numbered_pairs,
)
from graphevent.papers.examples import example_events
from graphevent.papers.findings import check_findings
from graphevent.papers.link_statistics import commenting, splits
from graphevent.papers.methods import Method
from graphevent.papers.models import describe
from graphevent.papers.names import (
    ABLATION,
    CLASSIFIERS,
    COMPARED,
    DEFAULT,
    MERGES,
    METHODS,
    RESULTS_FORMAT,
    SAMPLINGS,
)
from graphevent.papers.obstacles import NotPossibleError
from graphevent.papers.parts import Part, equal_runs
from graphevent.papers.published import PUBLISHED
from graphevent.papers.significance import SLICES, compare
from graphevent.papers.tuning import SEARCH_DOCUMENTS, Tuner
from graphevent.progress import SILENT, Progress

FORMAT_VERSION = 1
SETS = ("training", "validation", "test")
_BASE = "CLASS-LR"


def run_experiment(
    sets: dict[str, Part], count_links: LinkCounter, progress: Progress = SILENT, mapper: Mapper = map
) -> dict[str, Any]:
    """The content of results.json. `sets` has the three of SETS, and perhaps `independent_test`."""
    experiment = _Experiment(sets, count_links, progress, mapper)
    experiment.fit()
    experiment.test()
    experiment.merge()
    experiment.run_default()
    experiment.find_examples()
    with experiment.attempt("significance"):
        experiment.test_significance()
    return experiment.results | {"findings": check_findings(experiment.results)}


def _row(scores: Scores) -> dict[str, float]:
    row = scores._asdict()
    row["count"] = row.pop("groups")
    return row


class _Experiment:
    def __init__(
        self, sets: dict[str, Part], count_links: LinkCounter, progress: Progress, mapper: Mapper
    ) -> None:
        self.sets, self.count_links, self.progress, self.map = sets, count_links, progress, mapper
        self.tests = [name for name in sets if name.endswith("test")]
        self.model = load_model()
        self.methods: dict[str, Method] = {}
        # By set, then by method: each document's group.
        self.found: dict[str, dict[str, np.ndarray]] = {name: {} for name in sets}
        self.results: dict[str, Any] = {
            "format": RESULTS_FORMAT,
            "format_version": FORMAT_VERSION,
            "sets": {
                name: {
                    "documents": len(part),
                    "events": int(part.events.max()) + 1,
                    "comments": len(part.comments),
                }
                for name, part in sets.items()
            },
            "search_documents": SEARCH_DOCUMENTS,
            **{
                name: {}
                for name in ("validation", *self.tests, "ablation", "methods", "events", "not_possible")
            },
            "published": PUBLISHED,
        }

    @contextmanager
    def attempt(self, *names: str) -> Iterator[None]:
        try:
            yield
        except NotPossibleError as error:
            self.results["not_possible"] |= dict.fromkeys(names, str(error))

    def record(self, where: str, name: str, found: np.ndarray) -> None:
        self.found[where][name] = found
        self.results[where][name] = _row(self.sets[where].score(found))

    def cluster(self, where: str, methods: dict[str, Method]) -> None:
        documents = self.sets[where].representation
        with self.progress.step(
            f"Clustering the {where.replace('_', ' ')} set", len(methods), "methods"
        ) as advance:
            found = self.map(lambda method: method.cluster(documents).cluster_of, methods.values())
            for name, cluster_of in zip(methods, found, strict=True):
                self.record(where, name, cluster_of)
                advance(1)

    def fit(self) -> None:
        tuner = Tuner(self.sets["training"], self.sets["validation"], self.map)
        wanted = [
            (name, each) for name in METHODS for each in (SAMPLINGS if name in CLASSIFIERS else SAMPLINGS[:1])
        ]
        sampled = {}
        with self.progress.step("Training and tuning", len(wanted), "methods") as advance:
            for name, sampling in wanted:
                names = [name] * (sampling == SAMPLINGS[0]) + [f"{name}:{sampling}"] * (name in CLASSIFIERS)
                with self.attempt(*names):
                    method = tuner.fit(name, sampling)
                    self.results["methods"][names[0]] = describe(method)
                    if sampling == SAMPLINGS[0]:
                        self.methods[name] = method
                    if name in CLASSIFIERS:
                        sampled[names[-1]] = method
                advance(1)
        self.cluster("validation", sampled)

    def test(self) -> None:
        for where in self.tests:
            self.cluster(where, self.methods)

    def linked(self, where: str, cluster_of: np.ndarray) -> LinkedPairs:
        return numbered_pairs(self.sets[where].links(cluster_of, self.count_links), cluster_of)

    def merge(self) -> None:
        """The second paper."""
        validation = self.sets["validation"]
        with self.attempt("commenting"):
            self.results["commenting"] = commenting(validation)._asdict()
        with self.attempt("splits", "merge_classifier", *MERGES):
            if _BASE not in self.methods:
                raise NotPossibleError(f"they build on {_BASE}, and {self.results['not_possible'][_BASE]}")
            self.results["splits"] = splits(self.validation_clusters, validation.events)._asdict()
        if _BASE in self.methods:
            with self.attempt("merge_classifier", *MERGES), self.progress.step("Merging on comments"):
                self.merge_on_comments(validation, self.validation_clusters)

    @property
    def validation_clusters(self) -> np.ndarray:
        return self.found["validation"][f"{_BASE}:{SAMPLINGS[0]}"]

    def merge_on_comments(self, validation: Part, cluster_of: np.ndarray) -> None:
        if validation.comments.is_empty():
            raise NotPossibleError("the validation set has no comments")
        linked = self.linked("validation", cluster_of)
        merger = fit_merger(linked, cluster_of, validation.events)
        report = self.results["merge_classifier"] = {
            "cost": FALSE_MERGE_COST,
            "theta": merger.threshold,
            "validation": count_mistakes(merger, linked, cluster_of, validation.events)._asdict(),
        }
        for where in self.tests:
            if self.sets[where].comments.is_empty():
                continue
            cluster_of = self.found[where][_BASE]
            linked = self.linked(where, cluster_of)
            report[where] = count_mistakes(merger, linked, cluster_of, self.sets[where].events)._asdict()
            probability = linked.probability(merger)
            for name, strategy in MERGES.items():
                self.record(
                    where, name, merge_once(linked, probability, strategy, merger.threshold)[0][cluster_of]
                )
        if self.sets["test"].comments.is_empty():
            self.results["not_possible"] |= dict.fromkeys(MERGES, "the test set has no comments")

    def default(self, part: Part, *, ablate: bool = False) -> list[np.ndarray]:
        """The groups after each step of ABLATION that the set allows, or after the last alone."""
        clustered = cluster_collection(part.documents, self.model)
        steps = [clustered.cluster_of]
        if ablate and len(part.comments):
            steps.append(merge_collection(clustered, self.model))
        links = part.links(clustered.cluster_of, self.count_links)
        return [*steps, merge_collection(clustered, self.model, links)]

    def run_default(self) -> None:
        with self.progress.step("Running our default", len(self.tests) + 1, "sets") as advance:
            for where in ("validation", *self.tests):
                part = self.sets[where]
                steps = self.default(part, ablate=where == "test")
                self.record(where, DEFAULT, steps[-1])
                if where == "test":
                    self.results["ablation"] = {
                        name: _row(part.score(found)) for name, found in zip(ABLATION, steps, strict=False)
                    }
                advance(1)
        if self.sets["test"].comments.is_empty():
            self.results["not_possible"][ABLATION[-1]] = "the test set has no comments"

    def find_examples(self) -> None:
        with self.progress.step("Naming some events"):
            window = Window(self.sets["test"].documents)
            for name in (_BASE, DEFAULT):
                if name in self.found["test"]:
                    self.results["events"][name] = example_events(window, self.found["test"][name])

    def test_significance(self) -> None:
        test = self.sets["test"]
        slices = {(rows.start, rows.stop): test[rows] for rows in equal_runs(len(test), SLICES)}
        if plain := sum(not part.events.any() for part in slices.values()):
            raise NotPossibleError(
                f"{plain} of the test set's {SLICES} slices hold a single event, where NMI means nothing"
            )
        methods = {name: self.methods[name] for name in COMPARED if name in self.methods}
        nmi: dict[str, list[float]] = {name: [] for name in (*methods, DEFAULT)}
        with self.progress.step("Rerunning on slices of the test set", SLICES, "slices") as advance:
            for ends, part in slices.items():
                documents = test.representation[slice(*ends)]
                found = self.map(Method.cluster, methods.values(), [documents] * len(methods))
                groups = [*(each.cluster_of for each in found), self.default(part)[-1]]
                for scores, group_of in zip(nmi.values(), groups, strict=True):
                    scores.append(part.score(group_of).nmi)
                advance(1)
        self.results["significance"] = {**compare(nmi)._asdict(), "nmi": nmi}
