"""The seam between the stages and a model's method: all that `cluster`, `merge` and `train` ask of one.

To add a method, enter its parser and its trainer in workspace/methods.py.
"""

import json
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import polars as pl

from graphevent.core.collection import LinkCounter
from graphevent.core.comment_links import CommentLinks
from graphevent.core.embedding import Embedding, open_embedding
from graphevent.core.embedding_files import MeaningChoice, is_off
from graphevent.core.merging.rounds import Merged, merge_clusters
from graphevent.core.merging.settings import MergeSettings
from graphevent.core.model import METHOD, Model, fingerprint, read_model_file
from graphevent.core.profiles import Profiles
from graphevent.core.signals import Signal, check_versions
from graphevent.core.tuning import MIN_MEANING_TEXTS
from graphevent.core.window import Window
from graphevent.errors import ModelError
from graphevent.progress import Progress
from graphevent.stages.other_methods import PARSERS

_EMBEDDING = "embedding"
# From labelled documents and their comments: a model's JSON, with its scores under `training`.
Trainer = Callable[[pl.DataFrame, pl.DataFrame, LinkCounter, Progress], dict[str, Any]]


class Method(Protocol):
    """Picklable, since it travels with each task."""

    @property
    def windowed(self) -> bool:
        """False to have all unclustered documents in one window."""

    @property
    def signals(self) -> tuple[Signal, ...]:
        """Those that its windows are read for, and that its clusters are summarised by."""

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

    @property
    def signals(self) -> tuple[Signal, ...]:
        return self.model.signals

    def cluster(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        result = window.run_pass(self.model)
        return window.number_clusters(result)[window.borrowed :], result.probability

    def merge(
        self, ids: pl.Series, profiles: Profiles, links: CommentLinks, settings: MergeSettings, **state: Any
    ) -> Merged:
        return merge_clusters(ids, profiles, links, self.model, settings, **state)


@dataclass(frozen=True)
class Chosen:
    """A model that is ready for use, with the text that the graph keeps of it."""

    method: Method
    text: str
    fingerprint: str  # of the model alone
    # Once chosen, the text records it, or that there is none.
    embedding: Embedding | None = None

    def prepare_for(self, documents: pl.DataFrame, progress: Progress) -> None:
        """Photos and a few dozen posts need no embedding, so they are spared its download."""
        if self.embedding and documents["taken_at"].null_count() >= MIN_MEANING_TEXTS:
            self.embedding.prepare(progress)


def _parse(content: dict[str, Any], embedding: Embedding | None) -> Method:
    if content["method"] == METHOD:
        return OwnMethod(Model.from_json(content).with_embedding(embedding))
    for parse in PARSERS:
        if method := parse(content):
            return method
    raise ValueError(f"there is no method {content['method']!r}")


def _choose(content: dict[str, Any], name: str, fix: str) -> Chosen:
    try:
        model = _model_alone(content)
        embedding = Embedding(**content[_EMBEDDING]) if content.get(_EMBEDDING) else None
        return Chosen(
            _parse(model, embedding), json.dumps(content, sort_keys=True), fingerprint(model), embedding
        )
    except (KeyError, TypeError, ValueError, IndexError) as error:
        raise ModelError(f"{name} cannot be used ({error}). {fix}") from error


def model_in_file(path: str | os.PathLike[str] | None) -> Chosen:
    """None is the shipped model."""
    # Only the user names an embedding, so that no file can have one fetched.
    content = _model_alone(read_model_file(Path(path) if path else None))
    return _choose(content, f"The model {path}", "Train it again.")


def _model_alone(content: dict[str, Any]) -> dict[str, Any]:
    return {name: part for name, part in content.items() if name != _EMBEDDING}


def with_meaning(
    model: Chosen, meaning: MeaningChoice, progress: Progress, kept: Chosen | None = None
) -> Chosen:
    """The model with the embedding that `meaning` names; by default the choice in `kept`, or else ours."""
    if not (isinstance(model.method, OwnMethod) and model.method.model.reads_meaning):
        if meaning is None or is_off(meaning):
            return model
        raise ModelError(
            "This model goes by words alone, as do the papers' methods and those of earlier releases. Drop "
            "--meaning, or change to the shipped model with `graphevent cluster --reset --meaning ...`."
        )
    if meaning is None and kept and _EMBEDDING in json.loads(kept.text):
        embedding = kept.embedding
    else:
        embedding = open_embedding(meaning, progress)
    return model_in_graph(json.dumps(json.loads(model.text) | {_EMBEDDING: embedding and asdict(embedding)}))


def model_in_graph(text: str) -> Chosen:
    fix = "Run `graphevent cluster --reset` to start again with today's."
    return _choose(json.loads(text), "The model that made this graph's clusters", fix)


def merging_model(given: Chosen | None, clustering: Chosen) -> Chosen:
    """The given model, if it can read the summaries that the clustering one stored; by default, that one."""
    if given and isinstance(given.method, OwnMethod):
        check_versions(
            given.method.signals, {each.name: {each.version} for each in clustering.method.signals}
        )
    return given or clustering
