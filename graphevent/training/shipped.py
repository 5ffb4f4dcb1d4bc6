"""Rebuild the shipped model from synthetic worlds alone."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from graphevent import core
from graphevent.core.collection import LinkCounter
from graphevent.core.model import Model, write_model_file
from graphevent.core.network import Scorer
from graphevent.progress import Progress
from graphevent.stages.scratch import scratch_link_counter
from graphevent.training.fit import Collection, Recipe, Trained, fit_merger, fit_similarity, tune
from graphevent.training.starter import STARTER
from graphevent.training.worlds import World
from graphevent.training.worlds.mix import awkward_world, mixed_world
from graphevent.training.worlds.snapshots import snapshot_world

Seeds = dict[Callable[[int], World], range]

# Each course is gentler than the last, on new worlds with more of the rare sorts among them.
COURSES: tuple[tuple[Recipe, Seeds], ...] = (
    (Recipe(3, 7, 500_000, 500_000, epochs=5, rate=3e-3), {mixed_world: range(400)}),
    (
        Recipe(1, 3, 500_000, 400_000, epochs=4, rate=1.5e-3),
        {mixed_world: range(400, 560), awkward_world: range(60)},
    ),
    (
        Recipe(1, 3, 400_000, 350_000, epochs=3, rate=1e-3),
        {mixed_world: range(560, 690), awkward_world: range(60, 96), snapshot_world: range(90)},
    ),
)
HELD_OUT: Seeds = {mixed_world: range(5000, 5030), awkward_world: range(5000, 5006)}
# Short windows give the merger seams to mend.
_WINDOWS = (None, 2500, None, 5000, None, 2500, None)


def generated(worlds: Seeds, progress: Progress) -> list[Collection]:
    collections = []
    with progress.step("Generating worlds", sum(map(len, worlds.values())), "worlds") as advance:
        for generate, seeds in worlds.items():
            for seed in seeds:
                collections.append(Collection(generate(seed), STARTER, _WINDOWS[seed % len(_WINDOWS)]))
                advance(1)
    return collections


def after_course(
    model: Model, recipe: Recipe, seeds: Seeds, count_links: LinkCounter, progress: Progress
) -> Model:
    worlds = generated(seeds, progress)
    return fit_merger(worlds, fit_similarity(worlds, model, recipe, progress), recipe, count_links, progress)


def _tempered(before: Scorer, after: Scorer) -> Scorer:
    """Part of the way back from the last course, whose small worlds dull what the large ones taught."""
    parameters = 0.3 * before.network.parameters + 0.7 * after.network.parameters
    return replace(after, network=after.network._replace(parameters=parameters))


def rebuild(progress: Progress) -> Trained:
    model = STARTER
    with scratch_link_counter(progress) as count_links:
        for course in COURSES:
            before, model = model, after_course(model, *course, count_links, progress)
        model = Model(
            model.signals,
            _tempered(before.similarity, model.similarity),
            _tempered(before.merger, model.merger),
        )
        trained = tune(generated(HELD_OUT, progress), model, count_links, progress)
    write_model_file(trained.model.to_json(), Path(core.__file__).with_name("default.json"))
    return trained
