"""Rebuild the shipped model from synthetic worlds alone."""

from pathlib import Path

from graphevent import models
from graphevent.models.model import write_model_file
from graphevent.pipeline.scratch import scratch_link_counter
from graphevent.progress import Progress
from graphevent.training.fit import Collection, Recipe, Trained, fit_merger, fit_similarity, tune
from graphevent.training.starter import STARTER
from graphevent.training.worlds.mix import mixed_world

TRAINING_SEEDS = range(300)
TUNING_SEEDS = range(5000, 5060)
RECIPE = Recipe(
    pass_lessons=3, merge_lessons=5, pass_examples=500_000, merge_examples=500_000, epochs=10, rate=3e-3
)


def rebuild(progress: Progress) -> Trained:
    def generated(seeds: range) -> list[Collection]:
        collections = []
        with progress.step("Generating worlds", len(seeds), "worlds") as advance:
            for seed in seeds:
                # Short windows give the merger seams to mend.
                collections.append(Collection(mixed_world(seed), 4000 if seed % 3 == 0 else None))
                advance(1)
        return collections

    training = generated(TRAINING_SEEDS)
    with scratch_link_counter(progress) as count_links:
        model = fit_similarity(training, STARTER, RECIPE, progress)
        model = fit_merger(training, model, RECIPE, count_links, progress)
        trained = tune(generated(TUNING_SEEDS), model, count_links, progress)
    write_model_file(trained.model.to_json(), Path(models.__file__).with_name("default.json"))
    return trained
