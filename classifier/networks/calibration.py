"""Make probabilities true of stars that a network has not learnt from, with the classes weighed equally.

A correction is linear in a head's logits, so it is written into the head's own weights. Each is drawn towards
"change nothing" (Guo et al. 2017; Kull et al. 2019), so that a handful of stars moves it little.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.networks.backend import keras

Weights = NDArray[np.float64]
Logits = NDArray[np.floating]


def log_softmax(logits: Logits) -> NDArray[np.float64]:
    shifted = logits.astype(np.float64) - logits.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))


def log_loss(logits: Logits, labels: NDArray[np.int64], weights: Weights) -> float:
    return float(-log_softmax(logits)[np.arange(len(labels)), labels] @ weights)


def _as_counts(shares: Weights) -> Weights:
    """Scaled to sum to the number of equally weighted stars that would tell as much (Kish 1965)."""
    return np.asarray(shares * shares.sum() / (shares @ shares))


@dataclass(frozen=True, slots=True)
class Correction:
    matrix: Weights
    bias: Weights

    @classmethod
    def fit(cls, logits: Logits, labels: NDArray[np.int64], shares: Weights, *, mixing: bool = False) -> Correction:
        """A temperature and a bias for each class; with `mixing`, also a trade of one class for another."""
        from scipy.optimize import minimize

        size, weights = logits.shape[1], _as_counts(shares)
        centring = np.eye(size) - 1 / size

        def of(free: Weights) -> Correction:
            trade = free[1 + size :].reshape(size, size) if mixing else 0
            return cls(centring @ (np.exp(free[0]) * np.eye(size) + trade), free[1 : 1 + size])

        spread = np.array([0.5, *[0.5] * size, *[0.25] * (size * size * mixing)])

        def cost(free: Weights) -> float:
            return log_loss(of(free).apply(logits), labels, weights) + float(np.sum((free / spread) ** 2)) / 2

        return of(minimize(cost, np.zeros(len(spread)), method="L-BFGS-B", bounds=[(-4, 4)] * len(spread)).x)

    def apply(self, logits: Logits) -> Weights:
        return np.asarray(logits @ self.matrix + self.bias)

    def write(self, layer: keras.layers.Dense, head: slice = slice(None)) -> None:
        kernel, bias = layer.get_weights()
        kernel[:, head], bias[head] = kernel[:, head] @ self.matrix, self.apply(bias[head])
        layer.set_weights([kernel, bias])


def pooled(profile: Logits, image: Logits, image_share: float) -> NDArray[np.float64]:
    """The weighted geometric mean of two networks' probabilities, from and to logarithms."""
    return log_softmax((1 - image_share) * profile + image_share * image)


def best_share(profile: Logits, image: Logits, labels: NDArray[np.int64], shares: Weights, expected: float) -> float:
    """The image network's say in the pool that has the least log loss, drawn towards the `expected` one."""
    weights, trials = _as_counts(shares), np.linspace(0, 1, 21)
    losses = np.array([log_loss(pooled(profile, image, trial), labels, weights) for trial in trials])
    return round(float(trials[np.argmin(losses + ((trials - expected) / 0.15) ** 2 / 2)]), 2)
