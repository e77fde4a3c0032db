"""Noise and stray points, both judged against a point's neighbours in phase."""

import numpy as np
from numpy.typing import NDArray

from lightcurves.compiled import compiled
from lightcurves.curve import FloatArray

SIGMAS = 4.0  # beyond the second most extreme of six neighbours: about 4.6 sigma from their mean
LEAST_NOISE = 1e-6  # of the flux, so that a noiseless model curve still has a scale


def noise(flux: FloatArray) -> float:
    """The scatter of one point, for fluxes in order of phase. Neither eclipses nor stray points inflate it."""
    bends = np.abs(flux[1:-1] - 0.5 * (flux[:-2] + flux[2:]))
    rank = int(0.68 * (len(bends) - 1))
    # Values rounded more coarsely than their noise mostly repeat, and then only the mean tells.
    typical = np.partition(bends, rank)[rank] or bends.mean()
    return max(float(typical) / 1.5**0.5, LEAST_NOISE)


def strays(flux: FloatArray, sigma: float) -> NDArray[np.int8]:
    """+1 for a point far above its six neighbours in phase, -1 for one far below them, else 0.

    Where the neighbours disagree among themselves, as on the flank of an eclipse, the allowance grows with them.
    """
    side = np.zeros(len(flux), np.int8)
    if len(flux) >= 20:
        _mark_strays(side, flux, sigma)
    return side


@compiled
def _mark_strays(side: NDArray[np.int8], flux: FloatArray, sigma: float) -> None:
    count = len(flux)
    for i in range(count):
        lowest = low = np.inf
        highest = high = -np.inf
        for step in (-3, -2, -1, 1, 2, 3):
            value = flux[i + step - count if i + step >= count else i + step]
            low, lowest = min(low, max(lowest, value)), min(lowest, value)
            high, highest = max(high, min(highest, value)), max(highest, value)
        allowance = max(SIGMAS * sigma, 2 * (high - low))
        if flux[i] > high + allowance:
            side[i] = 1
        elif flux[i] < low - allowance:
            side[i] = -1


def running_median(flux: FloatArray) -> FloatArray:
    """The median of each point and its two neighbours, round the cycle."""
    ring = np.concatenate([flux[-1:], flux, flux[:1]])
    before, after = ring[:-2], ring[2:]
    return np.asarray(np.maximum(np.minimum(before, after), np.minimum(np.maximum(before, after), flux)))


def in_runs(time: FloatArray, faint: NDArray[np.bool_], within: float) -> NDArray[np.bool_]:
    """The faint points among three or more in a row, each `within` reach of the last: a real dimming, not a fault."""
    order = np.argsort(time, kind="stable")
    linked = faint[order][1:] & faint[order][:-1] & (np.diff(time[order]) < within)
    middles = np.flatnonzero(linked[1:] & linked[:-1]) + 1
    runs = np.zeros(len(time), bool)
    runs[order[np.concatenate([middles - 1, middles, middles + 1])]] = True
    return runs
