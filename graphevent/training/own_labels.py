"""`train`: adapt the shipped model to a user's labels, and say honestly how well that went."""

from dataclasses import asdict, replace
from itertools import pairwise

import polars as pl

from graphevent.core.collection import LinkCounter
from graphevent.core.model import Model, load_model
from graphevent.errors import InputError
from graphevent.progress import SILENT, Progress
from graphevent.tables import in_arrival_order
from graphevent.training.fit import Collection, Recipe, fit_merger, fit_similarity, mean_scores, tune
from graphevent.training.worlds import World

MIN_LABELLED = 50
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
    shipped, recipe, world = load_model(), Recipe(), World(labelled, comments)
    with progress.step("Preparing text"):
        fitting, tuning, held_out = (
            [Collection(world.keeping(labelled[start:end]), shipped)]
            for start, end in pairwise(round(cut * len(labelled)) for cut in _CUTS)
        )
    model = fit_similarity(fitting, shipped, recipe, progress)
    model = fit_merger(fitting, model, recipe, count_links, progress)
    model, tuned = tune(tuning, model, count_links, progress)
    with progress.step("Scoring on held-out documents"):
        own, others = (mean_scores(held_out, each, count_links) for each in (model, shipped))
    scores = {"tuning": tuned._asdict(), "held_out": own._asdict(), "shipped": others._asdict()}
    return replace(model, training={"documents": len(labelled), "recipe": asdict(recipe), "scores": scores})
