"""Sharpen a period that is nearly right."""

from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from lightcurves.compiled import compiled
from lightcurves.curve import FloatArray
from lightcurves.photometry import Series, finest, redundancy

MOST_TRIALS = 20_000  # on either side
STEP = 0.04  # cycles of drift over the whole span between the first trials
WORTHWHILE = 3.0  # gain in log likelihood for which a given period is changed


def leeway(period: float, span: float) -> float:
    """How far, in cycles a day, a given period may be moved: its rounding, or one cycle over the span if that is more.

    It is never so far that the result could be another harmonic.
    """
    rounding = 0.5 * 10.0 ** int(Decimal(repr(period)).as_tuple().exponent)
    return min(max(rounding / period / max(period - rounding, period / 2), 1 / span), 0.2 / period)


def polish(bands: Sequence[Series], period: float, span: float, reach: float, worthwhile: float = WORTHWHILE) -> float:
    """The period that folds best within `reach` cycles a day; `period` itself where the data cannot improve on it."""
    best, step = 1 / period, max(min(STEP / span, reach / 8), reach / MOST_TRIALS)
    for bins in (128, 512, 512) if finest(bands) < 512 else (128, 1024, 4096, 4096, 4096):
        trials = best + step * np.arange(-int(reach / step), int(reach / step) + 1)
        scores = sharpness(bands, trials, bins)
        best, reach, step = float(trials[scores.argmax()]), 1.5 * step, step / 4
    given, polished = sharpness(bands, np.array([1 / period, best]), bins)
    return 1 / best if polished > given + worthwhile * redundancy(bands) else period


def sharpness(bands: Sequence[Series], frequencies: FloatArray, bins: int) -> FloatArray:
    """The gain in log likelihood of each fold over a constant, summed over the bands."""
    scores = np.zeros(len(frequencies))
    for band in bands:
        _add_sharpness(scores, band.time, band.weight * band.signal, band.weight, frequencies, bins)
    return scores


@compiled
def _add_sharpness(
    scores: FloatArray, time: FloatArray, weighted: FloatArray, weight: FloatArray, frequencies: FloatArray, bins: int
) -> None:
    """Analysis of variance (Schwarzenberg-Czerny 1989) in overlapping bins, at whichever bin width does best."""
    count = len(time)
    sums, weights, places = np.empty(bins + 3), np.empty(bins + 3), np.empty(count, np.uint32)
    for trial in range(len(frequencies)):
        frequency, best, size = frequencies[trial], 0.0, bins
        for j in range(bins):
            sums[j] = weights[j] = 0
        for i in range(count):
            cycles = time[i] * frequency
            places[i] = np.uint32((cycles - np.floor(cycles)) * bins) & (bins - 1)
        for i in range(count):
            sums[places[i]] += weighted[i]
            weights[places[i]] += weight[i]
        while size >= 16:
            explained = filled = 0.0
            sums[size], sums[size + 1], weights[size], weights[size + 1] = sums[0], sums[1], weights[0], weights[1]
            for j in range(size):
                held, total = weights[j] + weights[j + 1] + weights[j + 2], sums[j] + sums[j + 1] + sums[j + 2]
                explained += total * total / (held + 1e-9) / 3
                filled += (held > 0) / 3
            if filled < count / 3:
                variance = max(count - explained, 1e-9 * count) / (count - filled)
                best = max(best, -0.5 * (count - filled) * np.log(variance) - 0.25 * filled)
            size //= 2
            for j in range(size):
                sums[j], weights[j] = sums[2 * j] + sums[2 * j + 1], weights[2 * j] + weights[2 * j + 1]
        scores[trial] += best
