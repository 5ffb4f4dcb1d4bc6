"""The seam between the stages and a model's method: all that `cluster`, `merge` and `train` ask of one.

To add a method, give its `Method` a branch in `_parse`, and its trainer one in `trainer_for`.
"""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import polars as pl

from graphevent.core.merging.links import CommentLinks
from graphevent.core.merging.rounds import Merged, merge_clusters
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.model import METHOD, Model, fingerprint, read_model_file
from graphevent.core.profiles import Profiles
from graphevent.core.window import Window
from graphevent.errors import ModelError
from graphevent.measures import Scores
from graphevent.papers.names import METHODS, parse_method
from graphevent.progress import Progress
from graphevent.stages.executors import threads

CountLinks = Callable[[pl.DataFrame, pl.DataFrame, pl.DataFrame], CommentLinks]
# From labelled documents and their comments: a model's JSON, and its scores on a held-out part.
Trainer = Callable[[pl.DataFrame, pl.DataFrame, CountLinks, Progress], tuple[dict[str, Any], Scores]]


class Method(Protocol):
    """Picklable, since it travels with each task."""

    @property
    def windowed(self) -> bool:
        """False to have all unclustered documents in one window."""

    def cluster(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        """For each document that is not borrowed: its cluster, counted from 0 in order of founding, and the
        score that placed it, which is NaN for a cluster's first."""

    def merge(
        self, ids: pl.Series, profiles: Profiles, links: CommentLinks, settings: MergeSettings, **state: Any
    ) -> Merged:
        """As `merge_clusters`. `state` is its `oldest`, `fresh`, `frozen` and `mapper`."""


@dataclass(frozen=True)
class OwnMethod:
    model: Model
    windowed: bool = True

    def cluster(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        result = window.run_pass(self.model.similarity.network, self.model.similarity.threshold)
        return window.number_clusters(result)[window.borrowed :], result.probability

    def merge(
        self, ids: pl.Series, profiles: Profiles, links: CommentLinks, settings: MergeSettings, **state: Any
    ) -> Merged:
        return merge_clusters(ids, profiles, links, self.model.merger, settings, **state)


@dataclass(frozen=True)
class Chosen:
    """A model that is ready for use, with the text that the graph keeps of it."""

    method: Method
    text: str
    fingerprint: str


def _parse(content: dict[str, Any]) -> Method:
    if content["method"] == METHOD:
        return OwnMethod(Model.from_json(content))
    if content["method"] in METHODS:
        from graphevent.papers.models import PaperModel

        return PaperModel.from_json(content)
    raise ValueError(f"there is no method {content['method']!r}")


def _choose(content: dict[str, Any], name: str, fix: str) -> Chosen:
    try:
        return Chosen(_parse(content), json.dumps(content, sort_keys=True), fingerprint(content))
    except (KeyError, TypeError, ValueError, IndexError) as error:
        raise ModelError(f"{name} cannot be used ({error}). {fix}") from error


def model_in_file(path: str | os.PathLike[str] | None) -> Chosen:
    """None is the shipped model."""
    return _choose(read_model_file(Path(path) if path else None), f"The model {path}", "Train it again.")


def model_in_graph(text: str) -> Chosen:
    fix = "Run `graphevent cluster --reset` to start again with today's."
    return _choose(json.loads(text), "The model that made this graph's clusters", fix)


def _train_own(
    documents: pl.DataFrame, comments: pl.DataFrame, count_links: CountLinks, progress: Progress
) -> tuple[dict[str, Any], Scores]:
    from graphevent.training.fit import train_model

    trained = train_model(documents, comments, count_links, progress)
    return trained.model.to_json(), trained.held_out


def trainer_for(name: str) -> Trainer:
    """Raises InputError for an unknown name."""
    if name.casefold() == METHOD:
        return _train_own
    parse_method(name)

    def train_published(*inputs: Any) -> tuple[dict[str, Any], Scores]:
        from graphevent.papers.models import train_paper_model

        with threads() as pool:
            return train_paper_model(name, pool.map, *inputs)

    return train_published
