"""Fit both networks to labelled collections, and tune their thresholds on others.

A model must learn from the choices that it really meets, and those depend on the model. So training goes in
rounds: run the latest model, label its choices with the truth, and fit it again.
"""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import cycle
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

# The pass's thresholds. Tuning tries each, so the merger learns from the clusters of each.
_THRESHOLDS = (0.97, 0.985, 0.94)
# None is under a half, which would undo the cost of a false merge.
_THETAS = (0.5, 0.65, 0.8)
# A later entry above must win by this much, so that noise does not pick an extreme.
_WORTHWHILE_GAIN = 0.001


@dataclass(frozen=True)
class Schedule:
    """How one network is trained."""

    rounds: int
    examples: int  # at most about this many new ones in a round
    steps: int  # batches of 512, in each round but the last
    last_steps: int
    rate: float = 1e-3
    # A round runs one of this many parts of the collections, and is fitted with so many earlier rounds.
    parts: int = 1
    remembered: int = 2
    # Added to the inputs, in standard deviations, so that the network is smooth where it saw few examples.
    noise: float = 0.0
    cost: float = 1.0  # of a false "same", against a missed one
    hidden: tuple[int, ...] = ()  # for a network that starts with no hidden layer
    # A collection with times taken gives so many times the examples, and has so many times the cost.
    photo_examples: int = 1
    photo_cost: float = 1.0


@dataclass(frozen=True)
class Recipe:
    similarity: Schedule
    merger: Schedule
    seed: int = 0


class Case(NamedTuple):
    """A labelled collection after the pass."""

    clustered: Clustered
    links: CommentLinks
    truth: np.ndarray

    def scores(self, model: Model) -> Scores:
        return score(self.truth, merge_collection(self.clustered, model, self.links))


class Collection:
    """A labelled collection, with its text prepared once for the model's signals."""

    def __init__(self, world: World, model: Model, longest_window: int | None = None) -> None:
        self.world, self.windows = world, windows_of(world.documents, model, longest_window)

    def cluster(self, model: Model, count_links: LinkCounter) -> Case:
        clustered = joined(cluster_window(window, model) for window in self.windows)
        return Case(clustered, clustered.links(*self.world, count_links), truth_of(self.world.documents))


def with_thresholds(model: Model, similarity: float, theta: float) -> Model:
    return replace(
        model,
        similarity=replace(model.similarity, threshold=similarity),
        merger=replace(model.merger, threshold=theta),
    )


def fit_similarity(
    collections: Sequence[Collection], model: Model, recipe: Recipe, progress: Progress
) -> Model:
    windows = [window for collection in collections for window in collection.windows]

    def gather(scorer: Scorer, place: int, visit: int, wanted: int) -> Examples:
        seed = (recipe.seed, place, visit)
        return pass_examples(windows[place], replace(model, similarity=scorer), wanted, seed)

    photos = [bool(window.context.has_taken.any()) for window in windows]
    with progress.step("Learning the similarity", recipe.similarity.rounds, "rounds") as advance:
        scorer = _in_rounds(model.similarity, gather, photos, recipe.similarity, recipe.seed, advance)
    return replace(model, similarity=scorer)


def cluster_cases(
    collections: Sequence[Collection], model: Model, count_links: LinkCounter, progress: Progress
) -> list[Case]:
    cases = []
    with progress.step("Counting comments between clusters", len(collections), "collections") as advance:
        for collection, threshold in zip(collections, cycle(_THRESHOLDS)):
            cases.append(collection.cluster(with_thresholds(model, threshold, _THETAS[0]), count_links))
            advance(1)
    return cases


def fit_merger(cases: Sequence[Case], model: Model, recipe: Recipe, progress: Progress) -> Model:
    def gather(scorer: Scorer, place: int, visit: int, wanted: int) -> Examples:
        # Each collection is guided on every other visit. Worlds take their kinds in tens.
        guided = (place + place // 10 + visit) % 2 == 0
        seed = (recipe.seed, place, visit)
        return merge_examples(*cases[place], replace(model, merger=scorer), wanted, seed, guided)

    photos = [bool(case.clustered.profiles.facts["with_taken"].any()) for case in cases]
    with progress.step("Learning to merge", recipe.merger.rounds, "rounds") as advance:
        scorer = _in_rounds(model.merger, gather, photos, recipe.merger, recipe.seed, advance)
    return replace(model, merger=scorer)


def _in_rounds(
    scorer: Scorer,
    gather: Callable[[Scorer, int, int, int], Examples],
    photos: Sequence[bool],
    schedule: Schedule,
    seed: int,
    advance: Callable[[int], None],
) -> Scorer:
    """`gather` takes the latest scorer, a source's place, its earlier visits, and how many are wanted.

    `photos` says of each source whether it has times taken.
    """

    def emphasised(scorer: Scorer, place: int, visit: int, wanted: int) -> Examples:
        more, cost = (schedule.photo_examples, schedule.photo_cost) if photos[place] else (1, 1)
        found = gather(scorer, place, visit, more * wanted)
        return found._replace(weight=found.weight * np.where(found.same, 1, cost))

    sources = len(photos)
    parts = np.array_split(np.random.default_rng(seed).permutation(sources), min(schedule.parts, sources))
    gathered: list[Examples] = []
    for number in range(schedule.rounds):
        visit, part = divmod(number, len(parts))
        wanted = schedule.examples // len(parts[part])
        new = in_parallel(emphasised, [(scorer, place, visit, wanted) for place in parts[part].tolist()])
        gathered = [*gathered, pooled(new)][-1 - schedule.remembered :]
        examples = pooled(gathered)
        if len(np.unique(examples.same)) == 2:
            steps = schedule.last_steps if number == schedule.rounds - 1 else schedule.steps
            network = fit_network(
                *examples,
                hidden=schedule.hidden,
                cost=schedule.cost,
                # A few examples would be learnt by heart.
                steps=min(steps, len(examples.same) // 40),
                rate=schedule.rate,
                start=scorer.network if len(scorer.network.widths) > 2 else None,
                noise=schedule.noise,
                seed=seed,
            )
            scorer = replace(scorer, network=network)
        advance(1)
    return scorer


def in_parallel(function: Callable[..., Result], calls: Iterable[Sequence[Any]]) -> list[Result]:
    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(lambda arguments: function(*arguments), calls))


def tune(
    collection: Collection, model: Model, count_links: LinkCounter, progress: Progress
) -> tuple[Model, Scores]:
    """Choose the pass's threshold, then θ, then whether to place strays, by the B-Cubed of the events."""
    best: tuple[Model, Case, Scores] | None = None

    def consider(candidate: Model, case: Case) -> None:
        nonlocal best
        scores = case.scores(candidate)
        if best is None or scores.bcubed > best[2].bcubed + _WORTHWHILE_GAIN:
            best = candidate, case, scores
        advance(1)

    with progress.step("Tuning the thresholds", len(_THRESHOLDS) + len(_THETAS), "settings") as advance:
        for threshold in _THRESHOLDS:
            candidate = with_thresholds(model, threshold, _THETAS[0])
            consider(candidate, collection.cluster(candidate, count_links))
        assert best is not None
        for theta in _THETAS[1:]:
            consider(with_thresholds(model, best[0].similarity.threshold, theta), best[1])
        # That step learns nothing, so it may undo a user's own idea of an event.
        consider(replace(best[0], places_strays=not model.places_strays), best[1])
    return best[0], best[2]
