"""The cost-sensitive multilayer perceptron, fitted by scikit-learn."""

import warnings
from collections.abc import Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from graphevent.core.network import Network, layers_of, network_of

_BATCH = 512


def fit_network(
    features: np.ndarray,
    same: np.ndarray,
    sample_weight: np.ndarray | None = None,
    hidden: Sequence[int] = (24,),
    cost: float = 1.0,
    steps: int = 3000,
    rate: float = 3e-3,
    start: Network | None = None,
    noise: float = 0.0,
    seed: int = 0,
) -> Network:
    """Learn P(same event), where a false "same" costs `cost` times a missed one.

    Training runs for about `steps` batches at a falling rate. With `start`, it goes on from that network,
    whose shape replaces `hidden`. `noise` is added to the inputs, in standard deviations.
    """
    known = ~np.isnan(features)
    mean = np.nansum(features, axis=0, dtype=np.float64) / np.maximum(known.sum(axis=0), 1)
    fill = mean.astype(np.float32) if start is None else start.fill
    inputs = np.where(known, features, fill).astype(np.float32)
    centre = inputs.mean(axis=0, dtype=np.float64)
    spread = inputs.std(axis=0, dtype=np.float64)
    # A feature that hardly varies here must not be blown up, or it would swamp the rest where it does vary.
    scale = np.maximum(spread, 0.1)
    inputs -= centre.astype(np.float32)
    inputs /= scale.astype(np.float32)
    weight = np.where(same, 1.0, cost) * (1.0 if sample_weight is None else sample_weight)
    weight = (weight / weight.mean()).astype(np.float32)

    batch, random = min(_BATCH, len(inputs)), np.random.default_rng(seed)
    shape = tuple(hidden) if start is None else tuple(start.widths[1:-1].tolist())
    classifier = MLPClassifier(shape, alpha=0.05, batch_size=batch, random_state=seed, warm_start=True, tol=0)
    # One thread gives the same weights on every machine size, and is faster at this size too.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        first = np.arange(batch)
        if len(np.unique(same[first])) == 1:  # scikit-learn refuses a batch that lacks either answer
            first[-1] = np.argmax(same != same[0])
        classifier.partial_fit(inputs[first], same[first], classes=[False, True])
        if start is not None:
            layers = layers_of(start)
            weights, bias = layers[0][:, :-1], layers[0][:, -1]
            layers[0] = np.column_stack([weights * scale, bias + weights @ centre])
            classifier.coefs_ = [layer[:, :-1].T.astype(np.float32, order="C") for layer in layers]
            classifier.intercepts_ = [layer[:, -1].astype(np.float32) for layer in layers]
        for share, slowing in ((0.55, 1), (0.3, 4), (0.15, 20)):
            epochs = max(1, round(share * steps * batch / len(inputs)))
            classifier.set_params(
                learning_rate_init=rate / slowing,
                max_iter=1 if noise else epochs,
                n_iter_no_change=epochs + 1,
            )
            for _ in range(epochs if noise else 1):
                classifier.fit(_shaken(inputs, noise, random), same, sample_weight=weight)

    layers = [
        np.column_stack([w.T, b]) for w, b in zip(classifier.coefs_, classifier.intercepts_, strict=True)
    ]
    weights = layers[0][:, :-1] / scale
    # Nothing was learnt of a feature that never varied, so it keeps the weights that it had, or has none.
    weights[:, spread == 0] = 0 if start is None else layers_of(start)[0][:, :-1][:, spread == 0]
    layers[0] = np.column_stack([weights, layers[0][:, -1] - weights @ centre])
    # Weights that decay towards nothing become denormal numbers, which are very slow to multiply.
    return network_of([np.where(np.abs(layer) < 1e-7, 0, layer) for layer in layers], fill)


def _shaken(inputs: np.ndarray, noise: float, random: np.random.Generator) -> np.ndarray:
    if not noise:
        return inputs
    # Drawing rows from a stock is several times faster than drawing every number.
    stock = noise * random.standard_normal((4096, inputs.shape[1]), np.float32)
    return inputs + stock[random.integers(len(stock), size=len(inputs))]
