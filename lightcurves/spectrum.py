"""Frequencies worth folding on, from one Fourier transform.

An eclipse that lasts 1/H of the orbit spreads its power over H harmonics. So, as in searches for pulsars (Taylor and
Huguenin 1969), the power of 1, 2, 4, ... harmonics is summed, and each sum names its highest peaks.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lightcurves.compiled import compiled
from lightcurves.curve import FloatArray
from lightcurves.photometry import Series

HIGHEST_FREQUENCY = 20.0  # cycles a day: the two minima of a 0.1-day orbit
SAMPLES_PER_PEAK = 3
PEAKS = 40  # from each sum
PLOTTED_POINTS = 2000

Power = NDArray[np.float32]


@dataclass(frozen=True, slots=True, eq=False)
class Spectrum:
    step: float  # cycles a day between samples; the first is at 0
    power: Power  # about 1 for noise
    span: float  # days
    points: int

    def peaks(self) -> list[tuple[int, FloatArray]]:
        """For each number of harmonics, the fundamental frequencies whose sums are highest."""
        found, harmonics = [], 1
        power = _whitened(self.power, int(64 / (self.span * self.step)))
        sums = power.copy()
        while harmonics <= min(max(self.points // 6, 4), 512):
            if harmonics > 1:
                # Longer orbits have longer eclipses, so the many-harmonic sums need not reach as high.
                sums = sums[: int(len(power) * min(1, 4 * harmonics**-0.75))]
                _double(sums, power, harmonics.bit_length() - 1)
            unit = self.step / harmonics
            first, last = int(0.9 / self.span / unit), int(HIGHEST_FREQUENCY / unit)
            heights, places = np.zeros(PEAKS, np.float32), np.zeros(PEAKS)
            _keep_highest(heights, places, sums, max(first, 1), min(last, len(sums) - 1))
            found.append((harmonics, places[np.argsort(-heights)[: np.count_nonzero(heights)]] * unit))
            harmonics *= 2
        return found

    def thinned(self) -> tuple[FloatArray, FloatArray]:
        """Rising periods in days, even in their logarithm, and the highest power near each, of at most 1."""
        last = min(int(HIGHEST_FREQUENCY / self.step), len(self.power) - 1)
        first = min(max(int(1 / self.span / self.step), 1), last)
        edges = np.unique(np.geomspace(first, last, PLOTTED_POINTS).astype(int))
        power = np.maximum.reduceat(self.power[: last + 1], edges).astype(float)
        middles = (edges + np.append(edges[1:], last + 1) - 1) / 2
        return 1 / (middles[::-1] * self.step), power[::-1] / (power.max() or 1)


def spectrum(bands: Sequence[Series], span: float) -> Spectrum:
    """All bands in one transform, since they eclipse together."""
    from scipy import fft

    # A short run is cheap to transform, so it gets finer sampling and the harmonics of brief eclipses.
    highest = float(np.clip(20_000 / span, 1.02 * HIGHEST_FREQUENCY, 160))
    samples = float(np.clip(1000 / span, SAMPLES_PER_PEAK, 8))
    rate = 2.4 * highest
    grid = np.zeros(fft.next_fast_len(int(samples * span * rate) + 16, real=True), np.float32)
    start = min(band.time[0] for band in bands)
    for band in bands:
        _spread(grid, (band.time - start) * rate, band.weight * band.signal)
    points, step = sum(map(len, bands)), rate / len(grid)
    transform = fft.rfft(grid, overwrite_x=True)[: int(highest / step)]
    power = np.empty(len(transform), np.float32)
    _fill_power(power, transform, len(grid), points)
    return Spectrum(step, power, span, points)


@compiled
def _spread(grid: Power, places: FloatArray, values: FloatArray) -> None:
    """Share each value among its three nearest cells with a quadratic spline."""
    for i in range(len(places)):
        cell = int(places[i] + 0.5)
        offset = places[i] - cell
        grid[cell] += values[i] * 0.5 * (0.5 - offset) ** 2
        grid[cell + 1] += values[i] * (0.75 - offset**2)
        grid[cell + 2] += values[i] * 0.5 * (0.5 + offset) ** 2


@compiled
def _fill_power(power: Power, transform: NDArray[np.complex64], cells: int, points: int) -> None:
    """The squared amplitude, with the spline's damping of high frequencies (sinc cubed) undone."""
    for i in range(len(transform)):
        angle = (np.pi * i / cells) ** 2
        damping = (1 - angle / 6 + angle * angle / 120) ** 6
        power[i] = (transform[i].real ** 2 + transform[i].imag ** 2) / (points * damping)


def _whitened(power: Power, block: int) -> Power:
    """Lower the humps that slow drifts raise near 0 and, from the ground, near whole cycles a day."""
    starts = np.arange(0, len(power), block)
    sizes = np.diff(starts, append=len(power))
    level = np.add.reduceat(power, starts) / sizes
    whitened: Power = power * np.repeat((1 + level).astype(np.float32) ** -0.5, sizes)
    return whitened


@compiled
def _double(sums: Power, power: Power, doublings: int) -> None:
    """Add the odd harmonics that make sums of 2**doublings. A sum is indexed by its highest harmonic."""
    shift, half = np.uint64(doublings), 1 << (doublings - 1)
    for top in range(len(sums)):
        index = np.uint64(top)
        place, total = index + np.uint64(half), sums[index]
        for _ in range(half):
            total += power[place >> shift]
            place += index + index
        sums[index] = total


@compiled
def _keep_highest(heights: Power, places: FloatArray, sums: Power, first: int, last: int) -> None:
    """Fill `heights` and `places` with the highest local maxima, each refined by a parabola."""
    lowest, floor = 0, heights[0]
    for i in range(first, last):
        if sums[np.uint64(i)] > floor and sums[i] > sums[i - 1] and sums[i] >= sums[i + 1]:
            heights[lowest] = sums[i]
            places[lowest] = i + 0.5 * (sums[i + 1] - sums[i - 1]) / (2 * sums[i] - sums[i - 1] - sums[i + 1])
            for j in range(len(heights)):
                if heights[j] < heights[lowest]:
                    lowest = j
            floor = heights[lowest]
