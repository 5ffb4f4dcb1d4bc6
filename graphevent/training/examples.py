"""Training examples: the choices that a model really meets, labelled with the truth.

Most choices are easy, so they are sampled by how much they matter and how hard the model found them, and
weighted back so that probabilities keep their meaning.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from graphevent.core.collection import Clustered, merge_collection
from graphevent.core.comment_links import CommentLinks
from graphevent.core.merging.scoring import Pairs
from graphevent.core.model import Model
from graphevent.core.network import probabilities
from graphevent.core.window import Window

# The chance of keeping a choice that the model got plainly right, beside one that it got wrong.
_EASY_SHARE = 0.12
# Under 1, so that the few merges of large groups do not drown all others.
_STAKE_POWER = 0.75
# Two groups of this size and this cosine are large pieces of one event.
_LARGE_PIECE, _LIKE_PIECES = 12, 0.15
# Joining a hotchpotch is wrong, even if its commonest label happens to fit.
_MIN_PURITY = 0.5


class Examples(NamedTuple):
    features: np.ndarray
    same: np.ndarray
    weight: np.ndarray


def pooled(parts: Sequence[Examples]) -> Examples:
    return Examples(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def truth_of(documents: pl.DataFrame) -> np.ndarray:
    return documents["label"].rank("dense").to_numpy().astype(np.int64)


def majority(group_of: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The commonest true label in each group, and the share of the group that has it."""
    labels = int(truth.max()) + 1
    cells, counts = np.unique(group_of * labels + truth, return_counts=True)
    rising = np.argsort(counts, kind="stable")
    groups, label = np.divmod(cells[rising], labels)
    sizes = np.bincount(group_of)
    commonest, purity = np.zeros(len(sizes), np.int64), np.zeros(len(sizes))
    commonest[groups], purity[groups] = label, counts[rising] / sizes[groups]
    return commonest, purity


def _sample(
    same: np.ndarray, probability: np.ndarray, stake: np.ndarray, rate: float, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    hardness = np.minimum(1, _EASY_SHARE + 4 * np.abs(same - probability))
    chance = np.minimum(1, rate * stake * hardness)
    rows = np.flatnonzero(random.random(len(same)) < chance)
    return rows, (rate * stake / chance)[rows]


def pass_examples(window: Window, model: Model, wanted: int, seed: Sequence[int]) -> Examples:
    """Up to about `wanted` pairs of a document and a candidate cluster."""
    result = window.run_pass(model, record=True)
    truth = truth_of(window.documents)
    document, place = np.nonzero(result.candidates >= 0)
    label, purity = (column[result.candidates[document, place]] for column in majority(result.founder, truth))
    same = (label == truth[document]) & (purity >= _MIN_PURITY)
    met = result.features[document, place]
    features = np.column_stack([met[name] for name in model.similarity.features])
    probability = probabilities(model.similarity.network, features)
    rate = min(1 / _EASY_SHARE, 3 * wanted / max(len(same), 1))
    rows, weight = _sample(same, probability, np.ones(len(same)), rate, np.random.default_rng(seed))
    return Examples(features[rows], same[rows], weight)


def merge_examples(
    clustered: Clustered,
    links: CommentLinks,
    truth: np.ndarray,
    model: Model,
    wanted: int,
    seed: Sequence[int],
    guided: bool,
) -> Examples:
    """Up to about `wanted` pairs of groups, from every round of merging.

    A `guided` run is kept from false merges, so it meets whole, related events that an unguided one would
    have fused early. An unguided run meets the results of its own mistakes.
    """
    parts, random = [], np.random.default_rng(seed)

    def watch(seen: Pairs, probability: np.ndarray) -> None:
        label, purity = (
            column[seen.pairs] for column in majority(seen.groups.group_of[clustered.cluster_of], truth)
        )
        same = (label[:, 0] == label[:, 1]) & (purity.prod(axis=1) >= _MIN_PURITY)
        sizes = seen.groups.documents[seen.pairs]
        # What a wrong merge costs in B-Cubed grows with the harmonic mean of the two sizes.
        stake = np.minimum(2 * sizes.prod(axis=1) / sizes.sum(axis=1), 300) ** _STAKE_POWER
        rate = min(0.5, 0.3 * wanted / max(stake.sum(), 1))
        rows, weight = _sample(same, probability, stake, rate, random)
        features = seen.only(rows).features(model.merger.features)
        parts.append(Examples(features, same[rows], np.minimum(weight, 30)))
        if guided:
            probability[~same] = 0
            # Real events fall into larger pieces than synthetic ones do, so some are kept apart a while.
            large = (sizes.min(axis=1) >= _LARGE_PIECE) & (seen.measures["cosine"] >= _LIKE_PIECES)
            probability[large & (random.random(len(same)) < 0.7)] *= 1e-3

    merge_collection(clustered, replace(model, places_strays=False), links, watch)
    return pooled(parts)
