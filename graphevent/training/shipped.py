"""The recipe of the shipped model, which learns from synthetic worlds alone."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace

import numpy as np

from graphevent.core.collection import LinkCounter
from graphevent.core.model import Model
from graphevent.core.network import Scorer, network_of
from graphevent.core.signals import LATEST, pair_features, pass_features
from graphevent.progress import Progress
from graphevent.training.fit import (
    Collection,
    Recipe,
    Schedule,
    cluster_cases,
    fit_merger,
    fit_similarity,
    with_thresholds,
)
from graphevent.training.worlds import World
from graphevent.training.worlds.mix import (
    awkward_world,
    bare_world,
    crowded_world,
    lone_world,
    mixed_world,
    pointed_world,
    thin_world,
)
from graphevent.training.worlds.snapshots import snapshot_world

Worlds = Mapping[Callable[[int], World], int]

SIGNALS = LATEST
WORLDS: Worlds = {
    mixed_world: 180,
    pointed_world: 240,
    awkward_world: 60,
    snapshot_world: 120,
    bare_world: 48,
    lone_world: 84,
    crowded_world: 42,
    thin_world: 200,
}
HELD_OUT: Worlds = {mixed_world: 20, pointed_world: 8, awkward_world: 6, snapshot_world: 10, thin_world: 16}
RECIPE = Recipe(
    similarity=Schedule(
        rounds=3,
        examples=250_000,
        steps=2_000,
        last_steps=10_000,
        rate=3e-3,
        parts=3,
        remembered=1,
        noise=0.1,
        hidden=(32, 16),
        # Photos make few clusters anyway, and a false join brings a whole album after it.
        photo_cost=3,
    ),
    merger=Schedule(
        rounds=6,
        examples=380_000,
        steps=2_000,
        last_steps=24_000,
        rate=2e-3,
        parts=3,
        remembered=4,
        noise=0.3,
        cost=1.5,
        hidden=(96, 32),
        # Few worlds are of photos. Real photos are much like them, so the merger needs no caution there.
        photo_examples=3,
        photo_cost=0.55,
    ),
)
# Fixed, since on synthetic worlds their neighbours score the same, and the choice would only add noise.
# At a θ of a half, related stories fuse among dense posts. Training goes that far, to meet such pairs.
THRESHOLD, THETA, TRAINING_THETA = 0.97, 0.65, 0.5
# Short windows give the merger seams to mend.
_WINDOWS = (None, 2500, None, 5000, None, 2500, None)
# A world's kind follows from its number's last digits, which multiples of this leave alone.
_WORLDS_OF_A_SEED, _FIRST_HELD_OUT = 60_000, 6_000


def starter() -> Model:
    """A crude model, written by rule, whose clusters and merges give training its first examples."""

    def linear(features: tuple[str, ...], threshold: float, bias: float, **weights: float) -> Scorer:
        layer = np.array([[*(weights.get(name, 0.0) for name in features), bias]])
        return Scorer(features, network_of([layer], np.zeros(len(features))), threshold)

    return Model(
        SIGNALS,
        linear(pass_features(SIGNALS), THRESHOLD, 1, cosine=8, same_author=2.5, gap_to_interval=-0.5),
        linear(pair_features(SIGNALS), TRAINING_THETA, -8, cosine=8, bursty_cosine=6, interval_gap=-0.5),
    )


def generated(worlds: Worlds, first: int, model: Model, progress: Progress) -> list[Collection]:
    collections = []
    with progress.step("Generating worlds", sum(worlds.values()), "worlds") as advance:
        for generate, count in worlds.items():
            for number in range(first, first + count):
                collections.append(Collection(generate(number), model, _WINDOWS[number % len(_WINDOWS)]))
                advance(1)
    return collections


def rebuild(
    count_links: LinkCounter, progress: Progress, recipe: Recipe = RECIPE, worlds: Worlds = WORLDS
) -> Model:
    """The seed picks the worlds, the examples and the first weights."""
    model = starter()
    collections = generated(worlds, recipe.seed * _WORLDS_OF_A_SEED, model, progress)
    model = fit_similarity(collections, model, recipe, progress)
    model = fit_merger(cluster_cases(collections, model, count_links, progress), model, recipe, progress)
    model, scores = replace(with_thresholds(model, THRESHOLD, THETA), places_strays=True), {}
    for generate, count in HELD_OUT.items():
        unseen = generated({generate: min(count, worlds[generate])}, _FIRST_HELD_OUT, model, progress)
        found = [collection.cluster(model, count_links).scores(model).bcubed for collection in unseen]
        scores[generate.__name__] = round(float(np.mean(found)), 4)
    counts = {generate.__name__: count for generate, count in worlds.items()}
    return replace(model, training={"recipe": asdict(recipe), "worlds": counts, "held_out_bcubed": scores})
