"""A fitted multilayer perceptron, in the form that kernels evaluate."""

from typing import NamedTuple

import numpy as np

from graphevent.kernels import kernel


class Network(NamedTuple):
    """ReLU layers and one output, the log-odds. Input scaling is folded into the first layer."""

    widths: np.ndarray  # of the input and of each layer
    parameters: np.ndarray  # float32: for each layer, a row for each unit, its weights and then its bias
    fill: np.ndarray  # float32: what stands in for each missing (NaN) input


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
def forward(network: Network, features: np.ndarray, units: np.ndarray) -> float:
    """The log-odds for one row of features. `units` comes from `workspace_for`."""
    widths, parameters = network.widths, network.parameters
    for column in range(widths[0]):
        units[column] = network.fill[column] if np.isnan(features[column]) else features[column]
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
    return float(total)


@kernel
def probabilities(network: Network, features: np.ndarray) -> np.ndarray:
    units = workspace_for(network)
    result = np.empty(len(features))
    for row in range(len(features)):
        result[row] = 1 / (1 + np.exp(-np.float64(forward(network, features[row], units))))
    return result
