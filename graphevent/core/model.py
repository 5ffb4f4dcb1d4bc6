"""The model file: the signals, two networks and their thresholds, as JSON."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from graphevent.core.embedding import Embedding
from graphevent.core.network import Scorer
from graphevent.core.signals import Signal, pair_features, pass_features, signals_of
from graphevent.core.signals.meaning import Meaning
from graphevent.errors import ModelError
from graphevent.files import replacing

# Format 1 named no signals: it had version 1 of the required ones.
FORMAT_VERSION = 2
METHOD = "graphevent"
MAX_MODEL_BYTES = 20_000_000


@dataclass(frozen=True)
class Model:
    signals: tuple[Signal, ...]
    similarity: Scorer
    merger: Scorer
    # How it was made: its recipe, seed and scores. For people; nothing depends on it.
    training: dict[str, Any] = field(default_factory=dict)
    places_strays: bool = False

    @property
    def reads_meaning(self) -> bool:
        return any(isinstance(signal, Meaning) for signal in self.signals)

    def with_embedding(self, embedding: Embedding | None) -> "Model":
        """The model, clustering with this embedding. One from before there was meaning goes on without."""
        signals = (
            replace(each, embedding=embedding) if isinstance(each, Meaning) else each for each in self.signals
        )
        return replace(self, signals=tuple(signals))

    def to_json(self) -> dict[str, Any]:
        return {
            "method": METHOD,
            "training": self.training,
            "signals": {signal.name: signal.version for signal in self.signals},
            "similarity": self.similarity.to_json(),
            "merger": self.merger.to_json(),
            "places_strays": self.places_strays,
        }

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "Model":
        signals = signals_of(content.get("signals", {}))
        return cls(
            signals,
            Scorer.from_json(content["similarity"], pass_features(signals)),
            Scorer.from_json(content["merger"], pair_features(signals)),
            content.get("training", {}),
            content.get("places_strays") is True,
        )


def fingerprint(content: dict[str, Any]) -> str:
    """Names a model's JSON, or one part of it, however the file was laid out."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def write_model_file(content: dict[str, Any], path: Path) -> None:
    stamped = {"format": "graphevent-model", "format_version": FORMAT_VERSION, **content}
    try:
        with replacing(path) as partial:
            partial.write_text(json.dumps(stamped, separators=(",", ":")) + "\n", encoding="utf-8")
    except OSError as error:
        raise ModelError(
            f"Cannot write the model to {path}: {error.strerror}. Choose another --out."
        ) from error


def read_model_file(path: Path | None = None) -> dict[str, Any]:
    """The JSON of a model file of any method, or of the shipped model."""
    source = path or files("graphevent.core") / "default.json"
    advice = "Give --model a file that `graphevent train` wrote."
    try:
        with source.open("rb") as file:
            data = file.read(MAX_MODEL_BYTES + 1)
        if len(data) > MAX_MODEL_BYTES:
            raise ModelError(
                f"{source} is over {MAX_MODEL_BYTES // 10**6} MB, too large for a model. {advice}"
            )
        content = json.loads(data)
    except OSError as error:
        raise ModelError(f"Cannot read the model {source}: {error.strerror}. {advice}") from error
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("format") != "graphevent-model":
        raise ModelError(f"{source} is not a graphevent model. {advice}")
    if content.get("format_version") not in range(1, FORMAT_VERSION + 1):
        raise ModelError(
            f"{source} has model format version {content.get('format_version')}, and this release reads "
            f"up to version {FORMAT_VERSION}. Upgrade graphevent."
        )
    return content


def load_model(path: Path | None = None) -> Model:
    try:
        return Model.from_json(read_model_file(path))
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"The model {path} is damaged ({error}). Train it again.") from error
