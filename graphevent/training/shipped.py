"""Rebuild the shipped model from synthetic worlds alone."""

from collections.abc import Callable
from pathlib import Path

from graphevent import models
from graphevent.models.model import Model, write_model_file
from graphevent.pipeline.scratch import scratch_link_counter
from graphevent.progress import Progress
from graphevent.training.fit import Collection, Recipe, Trained, fit_merger, fit_similarity, tune
from graphevent.training.starter import STARTER
from graphevent.training.trial import LinkCounter
from graphevent.training.worlds import World
from graphevent.training.worlds.mix import awkward_world, mixed_world

# Short windows give the merger seams to mend.
_WINDOWS = (None, 2500, None, 5000, None, 2500, None)
_FIRST = Recipe(
    pass_lessons=3, merge_lessons=7, pass_examples=500_000, merge_examples=500_000, epochs=5, rate=3e-3
)
_SECOND = Recipe(
    pass_lessons=1, merge_lessons=3, pass_examples=500_000, merge_examples=400_000, epochs=4, rate=1.5e-3
)


def _generated(generate: Callable[[int], World], seeds: range, progress: Progress) -> list[Collection]:
    collections = []
    with progress.step("Generating worlds", len(seeds), "worlds") as advance:
        for seed in seeds:
            collections.append(Collection(generate(seed), _WINDOWS[seed % len(_WINDOWS)]))
            advance(1)
    return collections


def _fitted(
    model: Model, worlds: list[Collection], recipe: Recipe, count_links: LinkCounter, progress: Progress
) -> Model:
    return fit_merger(worlds, fit_similarity(worlds, model, recipe, progress), recipe, count_links, progress)


def refine(model: Model, count_links: LinkCounter, progress: Progress) -> Trained:
    """A second, gentler course on new worlds, awkward ones among them; then the tuning."""
    worlds = _generated(mixed_world, range(400, 560), progress) + _generated(
        awkward_world, range(60), progress
    )
    model = _fitted(model, worlds, _SECOND, count_links, progress)
    held_out = _generated(mixed_world, range(5000, 5030), progress) + _generated(
        awkward_world, range(5000, 5006), progress
    )
    return tune(held_out, model, count_links, progress)


def rebuild(progress: Progress) -> Trained:
    with scratch_link_counter(progress) as count_links:
        first = _fitted(STARTER, _generated(mixed_world, range(400), progress), _FIRST, count_links, progress)
        trained = refine(first, count_links, progress)
    write_model_file(trained.model.to_json(), Path(models.__file__).with_name("default.json"))
    return trained
