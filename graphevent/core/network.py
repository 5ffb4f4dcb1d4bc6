"""A fitted multilayer perceptron, in the form that kernels evaluate."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from graphevent.kernels import kernel


class Network(NamedTuple):
    """ReLU layers and one output, the log-odds. Input scaling is folded into the first layer."""

    widths: np.ndarray  # of the input and of each layer
    parameters: np.ndarray  # float32: for each layer, a row for each unit, its weights and then its bias
    fill: np.ndarray  # float32: what stands in for each missing (NaN) input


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
    def from_json(cls, content: dict[str, Any], offered: Collection[str]) -> "Scorer":
        """Raises ValueError, KeyError or TypeError unless it is whole and uses only offered features."""
        network = network_of(
            [np.array(layer, float) for layer in content["layers"]], np.array(content["fill"], float)
        )
        features = tuple(content["features"])
        if unknown := [name for name in features if name not in offered]:
            raise ValueError(f"it was trained on other features, such as {unknown[0]!r}")
        if len(network.fill) != len(features):
            raise ValueError("its features and its layers do not fit together")
        if not (np.isfinite(network.parameters).all() and 0 <= content["threshold"] <= 1):
            raise ValueError("a weight or a threshold is out of range")
        return cls(features, network, float(content["threshold"]))


def _short(values: np.ndarray) -> list[float]:
    """The shortest decimals that read back as the same float32."""
    return [float(str(value)) for value in values]


def network_of(layers: list[np.ndarray], fill: np.ndarray) -> Network:
    widths = np.array([len(fill), *(len(layer) for layer in layers)], np.int64)
    if widths[-1] != 1 or any(
        layer.shape[1:] != (width + 1,) for layer, width in zip(layers, widths, strict=False)
    ):
        raise ValueError("the layers' sizes do not fit together")
    parameters = np.concatenate([layer.ravel() for layer in layers]).astype(np.float32)
    return Network(widths, parameters, np.array(fill, np.float32))


def layers_of(network: Network) -> list[np.ndarray]:
    inputs, units = network.widths[:-1] + 1, network.widths[1:]
    pieces = np.split(network.parameters, np.cumsum(inputs * units)[:-1])
    return [piece.reshape(count, -1) for piece, count in zip(pieces, units, strict=True)]


@kernel
def workspace_for(network: Network) -> np.ndarray:
    return np.empty(network.widths.sum(), np.float32)


@kernel
def forward(network: Network, units: np.ndarray) -> float:
    """The probability for the features at the start of `units`, which comes from `workspace_for`."""
    widths, parameters = network.widths, network.parameters
    for column in range(widths[0]):
        units[column] = network.fill[column] if np.isnan(units[column]) else units[column]
    # Unsigned positions spare numba its check for negative indexes, so that the inner loop vectorises.
    read = source = np.uint64(0)
    total = np.float32(0)
    for layer in range(1, len(widths)):
        inputs = np.uint64(widths[layer - 1])
        for unit in range(np.uint64(widths[layer])):
            total = parameters[read + inputs]
            for column in range(inputs):
                total += parameters[read + column] * units[source + column]
            units[source + inputs + unit] = max(total, np.float32(0))
            read += inputs + np.uint64(1)
        source += inputs
    return 1 / (1 + np.exp(-np.float64(total)))


@kernel
def probabilities(network: Network, features: np.ndarray) -> np.ndarray:
    units = workspace_for(network)
    result = np.empty(len(features))
    for row in range(len(features)):
        for column in range(features.shape[1]):
            units[column] = features[row, column]
        result[row] = forward(network, units)
    return result
