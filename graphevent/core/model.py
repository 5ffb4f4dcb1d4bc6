"""The model file: two networks and their thresholds, as JSON."""

import hashlib
import json
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from graphevent.core.network import Network, layers_of, network_of
from graphevent.errors import ModelError
from graphevent.files import replacing

FORMAT_VERSION = 1
METHOD = "graphevent"
MAX_MODEL_BYTES = 20_000_000


@dataclass(frozen=True)
class Scorer:
    """A network, the names of its inputs, and the probability at which to act on it."""

    features: tuple[str, ...]
    network: Network
    threshold: float

    def to_json(self) -> dict[str, Any]:
        return {
            "features": list(self.features),
            "threshold": self.threshold,
            "fill": _short(self.network.fill),
            "layers": [[_short(unit) for unit in layer] for layer in layers_of(self.network)],
        }

    @classmethod
    def from_json(cls, content: dict[str, Any], features: tuple[str, ...]) -> "Scorer":
        """Raises ValueError, KeyError or TypeError unless the content is a whole scorer of these features."""
        network = network_of(
            [np.array(layer, float) for layer in content["layers"]], np.array(content["fill"], float)
        )
        if tuple(content["features"]) != features or len(network.fill) != len(features):
            raise ValueError("it was trained on other features")
        if not (np.isfinite(network.parameters).all() and 0 <= content["threshold"] <= 1):
            raise ValueError("a weight or a threshold is out of range")
        return cls(features, network, float(content["threshold"]))


@dataclass(frozen=True)
class Model:
    similarity: Scorer
    merger: Scorer

    def to_json(self) -> dict[str, Any]:
        return {"method": METHOD, "similarity": self.similarity.to_json(), "merger": self.merger.to_json()}

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "Model":
        from graphevent.core import similarity
        from graphevent.core.merging import pair_features

        return cls(
            Scorer.from_json(content["similarity"], similarity.FEATURES),
            Scorer.from_json(content["merger"], pair_features.FEATURES),
        )


def _short(values: np.ndarray) -> list[float]:
    """The shortest decimals that read back as the same float32."""
    return [float(str(value)) for value in values]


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
    if content.get("format_version") != FORMAT_VERSION:
        raise ModelError(
            f"{source} has model format version {content.get('format_version')}, and this release reads "
            f"version {FORMAT_VERSION}. Upgrade graphevent."
        )
    return content


def load_model(path: Path | None = None) -> Model:
    try:
        return Model.from_json(read_model_file(path))
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"The model {path} is damaged ({error}). Train it again.") from error
