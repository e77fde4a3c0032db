"""The same star as another instrument, or another observer's luck, might have shown it."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from classifier.networks.binning import BINS, Binned, bridged


def diluted(curves: Binned, third_light: NDArray[np.float32]) -> Binned:
    """With each curve's share of its light at maximum coming from a constant neighbour."""
    own = 1 - third_light
    return replace(curves, flux=1 + (curves.flux - 1) * own[:, None], scatter=curves.scatter * own)


def _doubled(curves: Binned, rng: Generator) -> Binned:
    """Folded at twice the period, each point falling in one half or the other."""
    pairs = curves.count.reshape(len(curves), BINS // 2, 2).sum(axis=2)
    whole = np.ceil(pairs).astype(int)
    first = pairs * (rng.binomial(whole, 0.5) / np.maximum(whole, 1))
    count = np.hstack([first, pairs - first]).astype(np.float32)
    # The halves differ by the noise that splitting the points uncovers.
    apart = rng.normal(size=pairs.shape) * curves.scatter[:, None] / np.sqrt(np.maximum(pairs, 1))
    flux = np.hstack([curves.flux[:, ::2] + 0.7 * apart, curves.flux[:, 1::2] - 0.7 * apart]).astype(np.float32)
    return replace(curves, flux=bridged(flux, count > 0), count=count, period=2 * curves.period)


def _degraded(curves: Binned, rng: Generator) -> Binned:
    """With fewer points and more noise."""
    size = len(curves)
    filled = (curves.count > 0).sum(axis=1, keepdims=True)
    kept = rng.random((size, BINS)) < np.maximum(rng.uniform(0.25, 1, (size, 1)), 60 / filled)
    count = np.where(kept, np.ceil(curves.count * rng.uniform(0.2, 1, (size, 1))), 0).astype(np.float32)
    noise = (np.ptp(curves.flux, axis=1) * rng.uniform(0, 0.06, size)).astype(np.float32)
    flux = curves.flux + noise[:, None] * rng.standard_normal((size, BINS), np.float32) / np.sqrt(np.maximum(count, 1))
    return replace(curves, flux=bridged(flux, count > 0), count=count, scatter=np.hypot(curves.scatter, noise))


def augmented(curves: Binned, binary: NDArray[np.bool_], rng: Generator, strength: float) -> Binned:
    """`strength`, from 0 to 1, scales the chance of the changes that lose information."""
    size = len(curves)

    def some(chance: float) -> NDArray[np.bool_]:
        return rng.random(size) < chance

    curves = curves[np.arange(size)]  # a copy
    curves.put(rows := curves.minima_alike & some(0.5), curves[rows].swapped())
    # A search for a binary's period doubles that of a pulsator.
    curves.put(rows := ~binary & (curves.period > 0) & some(0.2), _doubled(curves[rows], rng))
    curves.put(rows := some(0.3 * strength), _degraded(curves[rows], rng))
    # A binary's class is the same backwards in time; a pulsator's quick rise is not.
    direction = np.where(binary & some(0.5), -1, 1)
    shift = rng.integers(-1, 2, size) * some(strength)
    curves = curves.reordered(np.arange(BINS) * direction[:, None] + shift[:, None])
    curves = diluted(curves, (rng.uniform(0, 0.5, size) * some(0.35 * strength)).astype(np.float32))
    period = curves.period * np.exp(rng.normal(0, 0.1 * strength, size))
    return replace(curves, period=np.where(some(0.2), np.nan, period).astype(np.float32))
