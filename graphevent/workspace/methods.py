"""What the stages are handed from above: the trainers, and the papers' methods."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from graphevent.papers.names import DEFAULT, METHODS, parse_method
from graphevent.stages.other_methods import PARSERS

if TYPE_CHECKING:
    from graphevent.stages.methods import Method, Trainer


def _parse_published(content: dict[str, Any]) -> Method | None:
    if content["method"] not in METHODS:
        return None
    from graphevent.papers.models import PaperModel

    return PaperModel.from_json(content)


PARSERS.append(_parse_published)


def trainer_for(name: str) -> Trainer:
    """Raises InputError for an unknown name."""
    if name.casefold() == DEFAULT:
        from graphevent.training.own_labels import train_model

        return lambda *inputs: train_model(*inputs).to_json()
    parse_method(name)

    def train_published(*inputs: Any) -> dict[str, Any]:
        from graphevent.papers.models import train_paper_model
        from graphevent.stages.executors import threads

        with threads() as pool:
            return train_paper_model(name, pool.map, *inputs)

    return train_published
