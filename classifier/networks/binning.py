"""Folded curves on one grid of phase, so that many are smoothed, altered and measured at once."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightcurves.curve import FloatArray
from lightcurves.folding import Folded

Floats = NDArray[np.float32]

BINS = 256  # bin i is centred on phase i / BINS
PHASES = np.arange(BINS) / BINS


@dataclass(frozen=True, slots=True)
class Binned:
    """A row for each curve."""

    flux: Floats  # the mean in each bin; interpolated in empty ones
    count: Floats  # of the points in each bin, by their weights
    scatter: Floats
    period: Floats  # days; NaN where unknown
    other_minimum: Floats  # its phase
    minima_alike: NDArray[np.bool_]

    @classmethod
    def of(cls, folds: Sequence[Folded]) -> Binned:
        total, count = np.zeros((2, len(folds), BINS), np.float32)
        for row, fold in enumerate(folds):
            bins = (fold.phase * BINS + 0.5).astype(np.intp) % BINS
            weight = _weights(fold)
            total[row] = np.bincount(bins, weight * fold.flux.clip(-1, 3), BINS)
            count[row] = np.bincount(bins, weight, BINS)
        return cls(
            bridged(np.asarray(total / np.maximum(count, 1e-6)), count > 0),
            count,
            np.array([fold.quality.scatter for fold in folds], np.float32),
            np.array([np.clip(fold.period or np.nan, 1e-6, 1e6) for fold in folds], np.float32),
            np.array([fold.other_minimum for fold in folds], np.float32),
            np.array([fold.minima_alike for fold in folds], bool),
        )

    @classmethod
    def joined(cls, parts: Sequence[Binned]) -> Binned:
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    def __len__(self) -> int:
        return len(self.flux)

    def __getitem__(self, rows: slice | NDArray[Any]) -> Binned:
        return Binned(*(getattr(self, each.name)[rows] for each in fields(self)))

    def put(self, rows: NDArray[Any], curves: Binned) -> None:
        for each in fields(self):
            getattr(self, each.name)[rows] = getattr(curves, each.name)

    def reordered(self, bins: NDArray[np.intp]) -> Binned:
        """Each curve with the given bins, counted round the cycle, in place of its own."""
        flat = bins % BINS + BINS * np.arange(len(self))[:, None]
        return replace(self, flux=self.flux.take(flat), count=self.count.take(flat))

    def swapped(self) -> Binned:
        """With the other minimum at phase 0."""
        turned = self.reordered(np.arange(BINS) + np.rint(self.other_minimum * BINS).astype(np.intp)[:, None])
        return replace(turned, other_minimum=1 - self.other_minimum)

    def smoothed(self, width: float, step: int = 1) -> Floats:
        """The flux in every `step`-th bin, under a Gaussian whose sigma is `width` cycles."""
        weight, kernel = self.count + np.float32(0.1), _kernel(width, step)
        return np.asarray((self.flux * weight) @ kernel / (weight @ kernel))


def _weights(fold: Folded) -> FloatArray:
    """By the errors in magnitudes, with a mean of 1; within limits, since quoted errors are often far out."""
    if fold.error is None:
        return np.ones(len(fold.flux))
    precision = np.maximum(fold.flux, 0.05) / fold.error
    weight = (precision / np.partition(precision, len(precision) // 2)[len(precision) // 2]).clip(0.3, 2) ** 2
    return np.asarray(weight * (len(weight) / weight.sum()))


@cache
def _kernel(width: float, step: int) -> Floats:
    distance = ((PHASES[:, None] - PHASES[::step] + 0.5) % 1 - 0.5) / width
    return np.where(np.abs(distance) < 4, np.exp(-(distance**2) / 2), 0).astype(np.float32)


def bridged(flux: Floats, known: NDArray[np.bool_]) -> Floats:
    """`flux` with straight lines, round the cycle, across the bins that are not known."""
    result, bins = flux.copy(), np.arange(BINS)
    for row in np.flatnonzero(known.any(axis=1) & ~known.all(axis=1)):
        there = np.flatnonzero(known[row])
        there = np.concatenate([there[-1:] - BINS, there, there[:1] + BINS])
        result[row] = np.interp(bins, there, flux[row, there % BINS])
    return result
