"""A band's points as the period search wants them: weighted, no denser than needed, and with wild values tamed.

Only the search sees these. A fold is always made of the points as they were read.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lightcurves.curve import FloatArray

DENSE = 1500  # points
MOST_POINTS = 60_000
CELL = 0.007  # days over which a dense curve is averaged: a fourteenth of the shortest period
VISIT = 0.03  # days within which points share their systematic errors


@dataclass(frozen=True, slots=True, eq=False)
class Series:
    time: FloatArray  # days from the middle of the star's observations, sorted
    signal: FloatArray  # flux with a weighted mean of 0 and variance of 1
    weight: FloatArray  # mean 1
    amplitude: float  # one unit of signal, as a share of the mean flux
    cadence: float  # days between points where that is short and regular, else 0

    def __len__(self) -> int:
        return len(self.time)

    @property
    def flux(self) -> FloatArray:
        return 1 + self.amplitude * self.signal

    def less(self, model: FloatArray) -> Series:
        return _standardised(self.time, self.flux - self.amplitude * model, self.weight, self.cadence)

    @property
    def unbroken(self) -> bool:
        """Whether the points run on through day and night, as from space."""
        gaps = np.diff(self.time)
        return bool(np.count_nonzero(gaps > 0.25) < 0.3 * gaps[gaps < 0.05].sum() - 0.3)

    def flattened(self) -> Series:
        """Without whatever changes more slowly than an eclipse from space, or over a month from the ground."""
        if self.unbroken:
            from scipy.ndimage import median_filter

            gaps = np.diff(self.time)
            return self.less(median_filter(self.signal, int(0.6 / max(gaps[gaps < 0.05].mean(), 1e-4)) | 1))
        starts, sizes = _cells(self.time, 30)
        medians = self.signal[np.lexsort((self.signal, np.repeat(starts, sizes)))[starts + sizes // 2]]
        middles, full = np.add.reduceat(self.time, starts) / sizes, sizes >= 5
        return self.less(np.interp(self.time, middles[full], medians[full])) if full.any() else self


def series(time: FloatArray, flux: FloatArray, error: FloatArray | None) -> Series:
    ranked, count = np.sort(flux), len(flux)
    lowest, low, middle, high = ranked[[min(2, count // 40), count // 20, count // 2, -1 - count // 20]]
    # Binaries have deep minima but no spikes, so the bright side is cut much closer than the faint one.
    flux = np.clip(flux, lowest, high + max(high - middle, 0.1 * (middle - low)))
    # Quoted errors are often too small, and smallest in eclipse; the floor keeps a few points from ruling.
    weight = np.ones(count) if error is None else 1 / (1 + (error / np.median(error)).clip(1, 1e6) ** 2)
    if count > 2 * DENSE:
        starts, sizes = _cells(time, min(CELL, (time[-1] - time[0]) / DENSE) or CELL)
        held = np.add.reduceat(weight, starts)
        time, flux = (np.add.reduceat(weight * values, starts) / held for values in (time, flux))
        weight = held / sizes
    # One night of a hundred points must not outvote years of single ones.
    sizes = _cells(time, 1.0)[1]
    weight = weight * np.repeat(np.minimum(4 * np.median(sizes) / sizes, 1), sizes)
    cadence = _cadence(time)
    if len(time) > MOST_POINTS:  # drawn at random, since a regular stride would add aliases of its own
        chosen = np.sort(np.random.default_rng(0).choice(len(time), MOST_POINTS, replace=False))
        time, flux, weight = time[chosen], flux[chosen], weight[chosen]
    return _standardised(time, flux, weight, cadence)


def finest(bands: Sequence[Series]) -> int:
    """How many bins of phase the points can fill."""
    return 256 if max(map(len, bands)) < DENSE else 2048


def redundancy(bands: Sequence[Series]) -> float:
    """Points for each visit. Likelihoods count every point as independent, so they overstate by about this much."""
    visits = np.unique(np.concatenate([band.time // VISIT for band in bands]))
    return sum(map(len, bands)) / len(visits)


def _cadence(time: FloatArray) -> float:
    gaps = np.sort(np.diff(time, append=np.inf))
    short, long = gaps[len(gaps) // 10], gaps[len(gaps) * 9 // 10]
    return float(short) if long < min(1.5 * short, 0.05) else 0.0


def _cells(time: FloatArray, length: float) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first index and the number of points of each stretch of `length` days that has any."""
    starts = np.flatnonzero(np.diff(np.floor((time - time[0]) / length), prepend=-1))
    return starts, np.diff(starts, append=len(time))


def _standardised(time: FloatArray, flux: FloatArray, weight: FloatArray, cadence: float) -> Series:
    weight = weight / weight.mean()
    mean = float(np.mean(weight * flux))
    spread = float(np.sqrt(np.mean(weight * (flux - mean) ** 2)))
    signal = (flux - mean) / spread if spread > 1e-12 else np.zeros(len(time))
    return Series(time, signal, weight, spread / max(mean, spread, 1e-12), cadence)
