"""Fit both models to labelled collections, and tune their thresholds on held-out ones."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count, cycle, repeat
from typing import Any, NamedTuple, TypeVar

import numpy as np

from graphevent.core.collection import (
    Clustered,
    LinkCounter,
    cluster_window,
    joined,
    merge_collection,
    windows_of,
)
from graphevent.core.comment_links import CommentLinks
from graphevent.core.model import Model
from graphevent.core.network import Scorer
from graphevent.measures import Scores, score
from graphevent.progress import Progress
from graphevent.training.examples import Examples, merge_examples, pass_examples, pooled, truth_of
from graphevent.training.perceptron import fit_network
from graphevent.training.worlds import World

Result = TypeVar("Result")

FALSE_MERGE_COST = 2.0
_THRESHOLDS = (0.98, 0.99, 0.95)
# None is under a half, which would undo the cost of a false merge.
_THETAS = (0.5, 0.65, 0.8)
# A later entry above must win by this much, so that noise does not pick an extreme.
_WORTHWHILE_GAIN = 0.001


@dataclass(frozen=True)
class Recipe:
    """How hard to train. The defaults adapt the shipped model to one collection."""

    pass_lessons: int = 1  # how often to gather examples with the latest model, and refit
    merge_lessons: int = 2
    pass_examples: int = 200_000  # in each lesson
    merge_examples: int = 200_000
    epochs: int = 12
    rate: float = 1e-3
    pass_hidden: tuple[int, ...] = (32, 16)  # for a network that starts with no hidden layer
    merge_hidden: tuple[int, ...] = (96, 32)


class Trained(NamedTuple):
    model: Model
    held_out: Scores


class Collection:
    """A labelled collection, with its text prepared once."""

    def __init__(self, world: World, model: Model, longest_window: int | None = None) -> None:
        self.world, self.truth = world, truth_of(world.documents)
        self.windows = windows_of(world.documents, model, longest_window)

    def cluster(self, model: Model, count_links: LinkCounter) -> tuple[Clustered, CommentLinks]:
        clustered = joined(cluster_window(window, model) for window in self.windows)
        return clustered, clustered.links(*self.world, count_links)


def mean_scores(collections: Sequence[Collection], model: Model, count_links: LinkCounter) -> Scores:
    found = [
        merge_collection(case[0], model, case[1])
        for case in (each.cluster(model, count_links) for each in collections)
    ]
    return score(collections[0].truth, found[0])


def _in_parallel(function: Callable[..., Result], *arguments: Iterable[Any]) -> list[Result]:
    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(function, *arguments))


def _refit(
    scorer: Scorer, examples: Examples, hidden: tuple[int, ...], cost: float, recipe: Recipe
) -> Scorer:
    if len(np.unique(examples.same)) < 2:
        return scorer
    start = scorer.network if len(scorer.network.widths) > 2 else None
    steps = recipe.epochs * len(examples.same) // 512
    return replace(scorer, network=fit_network(*examples, hidden, cost, steps, recipe.rate, start))


def fit_similarity(
    collections: Sequence[Collection], model: Model, recipe: Recipe, progress: Progress
) -> Model:
    windows = [window for collection in collections for window in collection.windows]
    wanted = recipe.pass_examples // len(windows)
    with progress.step("Learning the similarity", recipe.pass_lessons, "lessons") as advance:
        for _ in range(recipe.pass_lessons):
            examples = _in_parallel(pass_examples, windows, repeat(model), repeat(wanted), count())
            similarity = _refit(model.similarity, pooled(examples), recipe.pass_hidden, 1.0, recipe)
            model = replace(model, similarity=replace(similarity, threshold=_THRESHOLDS[0]))
            advance(1)
    return model


def fit_merger(
    collections: Sequence[Collection],
    model: Model,
    recipe: Recipe,
    count_links: LinkCounter,
    progress: Progress,
) -> Model:
    cases = []
    with progress.step("Counting comments between clusters", len(collections), "collections") as advance:
        for collection, threshold in zip(collections, cycle(_THRESHOLDS)):
            strictness = replace(model.similarity, threshold=threshold)
            clustered, links = collection.cluster(replace(model, similarity=strictness), count_links)
            cases.append((clustered, collection.truth, links))
            advance(1)
    wanted, lessons = recipe.merge_examples // len(cases), list[Examples]()
    with progress.step("Learning to merge", recipe.merge_lessons, "lessons") as advance:
        for lesson in range(recipe.merge_lessons):
            seeds = range(lesson * len(cases), (lesson + 1) * len(cases))
            guided = [(place + place // 10 + lesson) % 2 == 0 for place in range(len(cases))]
            examples = _in_parallel(
                merge_examples, *zip(*cases, strict=True), repeat(model), repeat(wanted), seeds, guided
            )
            lessons = [*lessons[-2:], pooled(examples)]
            # Later lessons only correct the last, so that they do not unlearn what its mistakes taught.
            gentler = replace(recipe, rate=recipe.rate / (1 + lesson / 2))
            merger = _refit(model.merger, pooled(lessons), recipe.merge_hidden, FALSE_MERGE_COST, gentler)
            model = replace(model, merger=merger)
            advance(1)
    return model


def tune(
    collections: Sequence[Collection], model: Model, count_links: LinkCounter, progress: Progress
) -> Trained:
    """Choose the pass's threshold, and then θ, by the B-Cubed of the events."""

    def judged(candidate: Model, cases: list[tuple[Clustered, CommentLinks]]) -> Trained:
        found = _in_parallel(lambda case: merge_collection(case[0], candidate, case[1]), cases)
        scores = [score(each.truth, events) for each, events in zip(collections, found, strict=True)]
        nmi, bcubed, precision, recall, groups = np.mean(scores, axis=0).tolist()
        advance(1)
        return Trained(candidate, Scores(nmi, bcubed, precision, recall, round(groups)))

    def better(one: Trained, than: Trained | None) -> bool:
        return than is None or one.held_out.bcubed > than.held_out.bcubed + _WORTHWHILE_GAIN

    best = None
    with progress.step(
        "Tuning on held-out documents", len(_THRESHOLDS) + len(_THETAS) - 1, "settings"
    ) as advance:
        for threshold in _THRESHOLDS:
            candidate = Model(
                model.signals,
                replace(model.similarity, threshold=threshold),
                replace(model.merger, threshold=_THETAS[0]),
            )
            cases = [collection.cluster(candidate, count_links) for collection in collections]
            if better(trial := judged(candidate, cases), best):
                best, best_cases = trial, cases
        assert best is not None
        for theta in _THETAS[1:]:
            if better(
                trial := judged(
                    replace(best.model, merger=replace(model.merger, threshold=theta)), best_cases
                ),
                best,
            ):
                best = trial
    return best
