"""`train`: adapt the shipped model to a user's labels, and say honestly how well that went."""

from dataclasses import asdict, replace
from itertools import pairwise

import numpy as np
import polars as pl

from graphevent.core.collection import LinkCounter
from graphevent.core.model import Model, load_model
from graphevent.core.network import Scorer, layers_of, network_of
from graphevent.core.signals import pair_features, pass_features
from graphevent.errors import InputError
from graphevent.progress import SILENT, Progress
from graphevent.tables import in_arrival_order
from graphevent.training.fit import (
    Collection,
    Recipe,
    Schedule,
    cluster_cases,
    fit_merger,
    fit_similarity,
    tune,
)
from graphevent.training.worlds import World

MIN_LABELLED = 50
RECIPE = Recipe(Schedule(1, 200_000, 4_500, 4_500), Schedule(2, 200_000, 4_500, 9_000, cost=2))
# In order of arrival, the parts that fit the weights, choose the thresholds, and only give the score.
_CUTS = (0, 0.7, 0.85, 1)


def train_model(
    documents: pl.DataFrame, comments: pl.DataFrame, count_links: LinkCounter, progress: Progress = SILENT
) -> Model:
    labelled = in_arrival_order(documents.filter(pl.col("label").is_not_null()))
    if len(labelled) < MIN_LABELLED or not 1 < labelled["label"].n_unique() < len(labelled):
        raise InputError(
            f"Training needs at least {MIN_LABELLED} labelled documents, of two or more events, some "
            f"sharing one; there are {len(labelled)} with {labelled['label'].n_unique()} labels. "
            "Load a table with an `event` column, or give --labels."
        )
    shipped, world = load_model(), World(labelled, comments)
    with progress.step("Preparing text"):
        fitting, tuning, held_out = (
            Collection(world.keeping(labelled[start:end]), shipped)
            for start, end in pairwise(round(cut * len(labelled)) for cut in _CUTS)
        )
    model = replace(
        shipped,
        similarity=_widened(shipped.similarity, pass_features(shipped.signals)),
        merger=_widened(shipped.merger, pair_features(shipped.signals)),
    )
    model = fit_similarity([fitting], model, RECIPE, progress)
    model = fit_merger(cluster_cases([fitting], model, count_links, progress), model, RECIPE, progress)
    model, tuned = tune(tuning, model, count_links, progress)
    with progress.step("Scoring on held-out documents"):
        own, others = (held_out.cluster(each, count_links).scores(each) for each in (model, shipped))
    scores = {"tuning": tuned._asdict(), "held_out": own._asdict(), "shipped": others._asdict()}
    return replace(model, training={"documents": len(labelled), "recipe": asdict(RECIPE), "scores": scores})


def _widened(scorer: Scorer, offered: tuple[str, ...]) -> Scorer:
    """The same scorer, which also takes the features that it did not use, as yet with no weight."""
    new = [name for name in offered if name not in scorer.features]
    first, *rest = layers_of(scorer.network)
    first = np.column_stack([first[:, :-1], np.zeros((len(first), len(new))), first[:, -1]])
    network = network_of([first, *rest], np.append(scorer.network.fill, np.zeros(len(new))))
    return Scorer((*scorer.features, *new), network, scorer.threshold)
